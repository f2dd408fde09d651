import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from ingest.loaded import load_file
from loregraph.ingest.decoding import decode_document
from loregraph.store.terms import LG, SCHEMA, SKOS

FRENCH = "Café\n\nUn élève très âgé va à l’école.\n"


def title_and_text(folder, name, content):
    loaded = load_file(folder, name, content)
    assert not loaded.refused
    return loaded.of_items("name")[0], loaded.of_items("text")[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_however_it_is_saved(tmp_path, encoding, line_end):
    loaded = load_file(tmp_path, "a.TXT", FRENCH.replace("\n", line_end).encode(encoding))
    assert loaded.of_items("name") + loaded.of_items("text") == ["Café", "Un élève très âgé va à l’école."]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Растения превращают свет в энергию.", "cp1251"), ("光合成は植物が光を使う反応です。", "shift_jis")],
)
def test_other_code_pages(tmp_path, text, encoding):
    assert title_and_text(tmp_path, "a.txt", text.encode(encoding)) == ("a", text)


@pytest.mark.parametrize(
    ("text", "declared", "actual"),
    [
        ("Zażółć gęślą jaźń, to jest lekcja chemii.", "iso-8859-2", "iso-8859-2"),
        ("Un élève très âgé va à l’école.", "iso-8859-1", "utf-8"),
        ("Un élève très âgé va à l’école.", "iso-8859-1", "cp1252"),
        ("これは化学の授業です。", "shift_jis", "shift_jis"),
    ],
)
def test_a_declared_encoding_is_used_unless_it_is_wrong(tmp_path, text, declared, actual):
    page = f'<meta charset="{declared}"><p>{text}'.encode(actual)
    assert title_and_text(tmp_path, "a.html", page) == ("a", text)


@pytest.mark.parametrize(
    ("content", "title", "text"),
    [
        ("Only one line", "notes", "Only one line"),
        ("It is a sentence.\nSo is this.", "notes", "It is a sentence.\nSo is this."),
        ("Acids\n=====\n- sour\n- \x1b[32mcorro\x03sive\x1b[0m" + "\n" * 400, "Acids", "sour\ncorrosive"),
        (
            "Acids\n\nAn acid gives a proton to a base, as was said by\nLowry in 1923.\n\nBases take it.",
            "Acids",
            "An acid gives a proton to a base, as was said by Lowry in 1923.\nBases take it.",
        ),
    ],
)
def test_plain_text(tmp_path, content, title, text):
    assert title_and_text(tmp_path, "notes.txt", content) == (title, text)


def test_markdown(tmp_path):
    content = """\
# Acids *and* bases {#top}

::: objectives
An [acid](http://x.org) gives
a `proton` &amp; more.
:::

<Banner chapter={1} style={{a: 1}} />

- one
- two

| Name | pH |
|---|---|
| Lemon | 2 |
"""
    text = "An acid gives a proton & more.\none\ntwo\nName; pH\nLemon; 2"
    assert title_and_text(tmp_path, "a.mdx", content) == ("Acids and bases", text)


def test_front_matter(tmp_path):
    content = "---\nTitle: 1.10\nlanguage: no\ndescription: Sour.\ntags: acids, bases\nsubjects: [salts]\n---\n# Intro"
    loaded = load_file(tmp_path, "a.md", content.replace("\n", "\r\n"))
    found = [loaded.of_items(name)[0] for name in ("name", "inLanguage", "description", "text")]
    assert found == ["1.10", "no", "Sour.", "Intro"]
    subjects = loaded.objects(loaded.typed(LG.Item)[0], SCHEMA.about)
    assert [loaded.values(subject, SKOS.prefLabel) for subject in subjects] == [["salts"], ["acids"], ["bases"]]


def test_a_leading_rule_is_not_front_matter(tmp_path):
    assert title_and_text(tmp_path, "a.md", "---\n\nFirst.\n\n---\n\nSecond.") == ("a", "First.\nSecond.")


def test_html(tmp_path):
    page = """<html LANG="en-gb"><head><title>Acids</title><script src="x.js"/><style>p {}</style>
    <meta name="Description" content="Sour things"></head><body><header>Site</header><nav>Home</nav>
    <article><header><h1>Acids</h1></header><p>H<sub>2</sub>O is <!-- not -->a
    <b>base</b>.<br>So is NH₃.<ul><li>one<li>two</ul><pre>a = 1\nb = 2</pre><script>alert(1)</script>
    <table><tr><td><p>Lemon</p><td>2<tr><td><p>Left.<p>Below.<td>Right.</table></article><footer>©</footer>"""
    loaded = load_file(tmp_path, "a.xhtml", page)
    assert [loaded.of_items(name)[0] for name in ("name", "inLanguage", "description", "text")] == [
        "Acids",
        "en-GB",
        "Sour things",
        "H2O is a base.\nSo is NH₃.\none\ntwo\na = 1\nb = 2\nLemon; 2\nLeft.\nBelow.\nRight.",
    ]


@pytest.mark.parametrize(
    ("page", "title"),
    [
        ("<div>Adverts</div><main><h2>Bases</h2>Text.</main>", "Bases"),
        ("<header><h1>Bases</h1></header>Text.", "Bases"),
        ("<header><h1>Bases</h1></header><h2></h2><svg><title>Icon</title></svg>Text.", "Bases"),
        ("<font>" * 5000 + "Text.", "a"),
    ],
    ids=["main", "banner", "icon", "unclosed"],
)
def test_html_without_a_title(tmp_path, page, title):
    assert title_and_text(tmp_path, "a.htm", page) == (title, "Text.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "It is empty."),
        ("a.txt", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01", "binary"),
        ("a.html", "<script>go()</script>", "no text"),
        ("a.md", "---\nlang: en\ntitle: [Acids\n---\nText", "of the front matter is not valid YAML"),
    ],
)
def test_refusals(tmp_path, name, content, cause):
    assert cause in load_file(tmp_path, name, content).refused[name]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"], exclude_characters="\ufeff")))
@example("😀😀😀 ✅✅")
@example("ÀÉÎÕÜ àéîõü")
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decode_document(text.encode()) == text


@pytest.mark.parametrize(
    ("name", "content", "title", "text"),
    [
        ("a.md", "---\ntitle: Lesson 1: Acids\n---\nSour.", "Lesson 1: Acids", "Sour."),
        ("a.md", "Acids are sour.\n\n## Exercises\nTaste none.", "a", "Acids are sour.\nExercises\nTaste none."),
        ("a.html", "<p>Lava.<aside>Key point</aside><aside><a href=x>Next</a></aside>", "a", "Lava.\nKey point"),
    ],
)
def test_ordinary_lessons(tmp_path, name, content, title, text):
    assert title_and_text(tmp_path, name, content) == (title, text)
