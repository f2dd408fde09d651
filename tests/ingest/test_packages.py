import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.loaded import Loaded, write, write_zip
from loregraph.store.terms import LG, RDF, SCHEMA, local_name


def item(title, reference="", *children):
    return f'<item identifier="{title}" identifierref="{reference}"><title>{title}</title>{"".join(children)}</item>'


def manifest(items, resources, metadata=""):
    organization = f'<organization identifier="o"><title>Chemistry</title>{items}</organization>' if items else ""
    return f"""<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1"><metadata>{metadata}</metadata>
        <organizations>{organization}</organizations><resources xml:base="pages/">{resources}</resources></manifest>"""


def one_lesson(href):
    return manifest(item("Lesson", "r"), f'<resource identifier="r" href="{href}"/>')


def outline(loaded, node=None, depth=0):
    node = node or loaded.typed(LG.Package)[0]
    kind, name = local_name(loaded.objects(node, RDF.type)[0]), loaded.values(node, SCHEMA.name)[0]
    lines = [" " * depth + " ".join([*loaded.values(node, SCHEMA.position), kind, name])]
    return lines + [line for part in loaded.objects(node, SCHEMA.hasPart) for line in outline(loaded, part, depth + 1)]


COURSE = {
    "imsmanifest.xml": manifest(
        item("Acids", "", item("Strong", "strong", item("Weak", "weak"))) + item("Empty"),
        """<resource identifier="strong" href="strong.html"><file href="more.txt"/><file href="a.png"/></resource>
           <resource identifier="weak" xml:base="deep"><file href="weak.md"/></resource>""",
        """<lom xmlns="urn:lom"><general><title><string>Science</string></title><language>fre</language>
           <description><string>All of it</string></description></general></lom>""",
    ),
    "pages/strong.html": "<title>Page 1</title><h1>Strong</h1><p>They ionise.",
    "pages/deep/weak.md": "---\nlang: en\n---\nThey do not.",
    "pages/more.txt": "More.",
    "pages/a.png": "",
    "unlisted.html": "<p>Forgotten.",
}


@pytest.mark.parametrize("form", ["root", "folder", "zip", "zipped folder"])
def test_the_tree(tmp_path, form):
    if form == "root":
        path, member, prefix = write(tmp_path, COURSE), ".", ""
    elif form == "folder":
        path, member, prefix = write(tmp_path / "a/b", COURSE).parents[1], "a/b", "a/b/"
    else:
        folder = "" if form == "zip" else "in/"
        files = {folder + name: content for name, content in COURSE.items()} | {"__MACOSX/imsmanifest.xml": ""}
        path, member, prefix = write_zip(tmp_path / "c.ZIP", files), "c.ZIP", f"c.ZIP/{folder}"
    loaded = Loaded(path)
    assert [found.path for found in loaded.reading.members] == [member]
    assert outline(loaded) == [
        "Package Science",
        " 1 Course Chemistry",
        "  1 Module Acids",
        "   1 Item Strong",
        "    1 Item Weak",
        "    2 Item more",
        "  2 Module Empty",
        " 2 Item unlisted",
    ]
    names = ["pages/strong.html", "pages/deep/weak.md", "pages/more.txt", "unlisted.html"]
    assert loaded.of_items("identifier") == [prefix + name for name in names]
    assert loaded.of_items("text") == ["They ionise.", "They do not.", "More.", "Forgotten."]
    assert loaded.of_items("inLanguage") == ["fr", "en", "fr", "fr"]
    assert loaded.values(loaded.typed(LG.Package)[0], SCHEMA.description) == ["All of it"]
    assert not loaded.warnings


@pytest.mark.parametrize(
    ("href", "name"),
    [
        ("caf%C3%A9%201.html?page=2#top", "café 1.html"),
        ("café.html", "cafe\u0301.html"),
        (".\\sub\\..\\A.HTML", "a.html"),
        ("C# 100%25.html", "C# 100%25.html"),
    ],
)
def test_hrefs(tmp_path, href, name):
    loaded = Loaded(write_zip(tmp_path / "c.zip", {"imsmanifest.xml": one_lesson(href), f"pages/{name}": "Text."}))
    assert loaded.of_items("name") + loaded.of_items("text") == ["Lesson", "Text."]


def test_a_file_used_again_is_one_item_and_makes_no_cycle(tmp_path):
    items = item("A", "a", item("B", "b", item("A again", "a"))) + item("Review", "", item("B", "b"))
    resources = '<resource identifier="a" href="a.txt"/><resource identifier="b" href="b.txt"/>'
    loaded = Loaded(write(tmp_path, {"imsmanifest.xml": manifest(items, resources)}))
    assert outline(loaded)[2:] == ["  1 Item A", "   1 Item B", "  2 Module Review", "   1 Item B"]
    assert loaded.of_items("alternateName") == ["A again", None]


def test_no_organization(tmp_path):
    resources = '<resource identifier="a" href="a.md"/><resource identifier="b" href="logo.png"/>'
    files = {"imsmanifest.xml": manifest("", resources), "pages/a.md": "# Acids\nSour.", "pages/logo.png": ""}
    assert outline(Loaded(write_zip(tmp_path / "c.imscc", files))) == ["Package c", " 1 Item Acids"]


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (one_lesson("gone.html"), "pages/gone.html is missing"),
        (one_lesson("a.mp4"), "pages/a.mp4 is in a format that is not read"),
        (one_lesson("https://lessons.invalid/a.html"), "not fetched"),
        (one_lesson("../../outside.txt"), "../outside.txt is missing"),
        (one_lesson("link.txt"), "leads out of the package"),
        (manifest(item("Lesson", "nowhere"), ""), "nowhere, which is not in the manifest"),
    ],
    ids=lambda value: value[:20],
)
def test_a_lesson_that_cannot_be_read_keeps_its_title(tmp_path, content, warning):
    write(tmp_path, {"outside.txt": "Private.", "c/imsmanifest.xml": content, "c/pages/a.mp4": "%PDF"})
    (tmp_path / "c/pages/link.txt").symlink_to(tmp_path / "outside.txt")
    loaded = Loaded(tmp_path / "c")
    assert loaded.of_items("name") + loaded.of_items("text") == ["Lesson", None]
    assert warning in loaded.warnings
    assert not loaded.refused


def test_a_zip_of_several_packages(tmp_path):
    files = {"a/imsmanifest.xml": one_lesson("x.txt"), "b/IMSManifest.xml": one_lesson("x.txt"), "notes.txt": "N."}
    loaded = Loaded(write_zip(tmp_path / "c.zip", files))
    assert loaded.of_items("identifier") == ["c.zip/a/pages/x.txt", "c.zip/b/pages/x.txt", "c.zip/notes.txt"]
    assert "b/: pages/x.txt is missing" in loaded.warnings


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.exe": "MZ"}, "no package and no readable document"),
        ({"imsmanifest.xml": "<manifest>\n<title>A & B</title></manifest>"}, "line 2"),
        ({"imsmanifest.xml": "<html/>"}, "not <manifest>"),
    ],
)
def test_refusals(tmp_path, files, cause):
    assert cause in Loaded(write_zip(tmp_path / "c.zip", files)).refused["c.zip"]


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 2000), st.integers(0, 255)), min_size=1, max_size=8))
def test_a_damaged_zip_is_loaded_or_refused(damage):
    with tempfile.TemporaryDirectory() as folder:
        path = write_zip(Path(folder, "c.zip"), COURSE)
        data = bytearray(path.read_bytes())
        for offset, byte in damage:
            data[-offset % len(data)] = byte
        path.write_bytes(data)
        reading = Loaded(path).reading
    assert len(reading.members) + len(reading.refused) == 1


def record(title):
    return f"<lom><general><title><langstring>{title}</langstring></title></general></lom>"


@pytest.mark.parametrize(
    ("metadata", "files"),
    [
        (record("Science"), {"imslrm.xml": record("Older")}),
        ('<a:location xmlns:a="urn:adl">meta/c.xml</a:location>', {"meta/c.xml": record("Science")}),
        ("", {"imslrm.xml": record("Science")}),
    ],
)
def test_where_the_record_is(tmp_path, metadata, files):
    loaded = Loaded(write(tmp_path, {"imsmanifest.xml": manifest(item("Empty"), "", metadata)} | files))
    assert outline(loaded)[0] == "Package Science"


def test_a_broken_record_is_named(tmp_path):
    content = manifest(item("Empty"), "", "<location>c.xml</location>")
    loaded = Loaded(write(tmp_path, {"imsmanifest.xml": content, "c.xml": "<lom>"}))
    assert outline(loaded)[0] == "Package Chemistry"
    assert "c.xml: It is not well-formed" in loaded.warnings


def qti(*questions):
    items = "".join(
        f"""<item><presentation><material><mattext texttype="text/html">&lt;p>{question}&lt;/p></mattext></material>
        <response_label><material><mattext>a&lt;b</mattext></material></response_label></presentation>
        <itemfeedback><material><mattext>Well done.</mattext></material></itemfeedback></item>"""
        for question in questions
    )
    return f'<questestinterop><assessment title="Quiz"><section>{items}</section></assessment></questestinterop>'


QTI_2 = """<assessmentItem xmlns="urn:qti" title="Salts"><itemBody><choiceInteraction><prompt>Which is a salt?</prompt>
    <simpleChoice>NaCl<feedbackInline>Yes.</feedbackInline></simpleChoice><simpleChoice>HCl</simpleChoice>
    </choiceInteraction></itemBody></assessmentItem>"""


@pytest.mark.parametrize(
    ("content", "text", "url"),
    [
        (qti("Why?"), "Why?\na<b", None),
        (QTI_2, "Which is a salt?\nNaCl\nHCl", None),
        ('<topic><text texttype="text/html">&lt;b>Discuss&lt;/b> it.</text></topic>', "Discuss it.", None),
        ("<assignment><text>Write.</text><instructor_text>Be kind.</instructor_text></assignment>", "Write.", None),
        ('<webLink><url href="https://a.invalid/"/></webLink>', None, "https://a.invalid/"),
        (
            "<cartridge_basiclti_link><launch_url>https://t.invalid/</launch_url></cartridge_basiclti_link>",
            None,
            "https://t.invalid/",
        ),
    ],
    ids=["QTI 1.2", "QTI 2", "topic", "assignment", "link", "LTI"],
)
def test_activities(tmp_path, content, text, url):
    loaded = Loaded(write(tmp_path, {"imsmanifest.xml": one_lesson("a.xml"), "pages/a.xml": content}))
    assert [loaded.of_items(name) for name in ("name", "text", "url")] == [["Lesson"], [text], [url]]
    assert not loaded.warnings


def test_questions_without_a_manifest(tmp_path):
    loaded = Loaded(write_zip(tmp_path / "c.zip", {"a.xml": qti("Why?"), "b.xml": QTI_2}))
    assert loaded.of_items("name") == ["Quiz", "Salts"]


def test_a_canvas_quiz_and_assignment_are_one_item_each(tmp_path):
    resources = """<resource identifier="q" href="q.xml"><dependency identifierref="m"/></resource>
        <resource identifier="m" href="assessment_meta.xml"><file href="non_cc_assessments/q.xml.qti"/></resource>
        <resource identifier="new" href="a.xml"/>
        <resource identifier="old" href="a.html"><variant identifierref="new"/></resource>"""
    files = {
        "imsmanifest.xml": manifest(item("Quiz", "q") + item("Essay", "new"), resources).replace("pages/", ""),
        "q.xml": qti("Why?"),
        "assessment_meta.xml": "<quiz><description>Take care.</description></quiz>",
        "non_cc_assessments/q.xml.qti": qti("Why?", "How?"),
        "a.xml": "<assignment><text>Write.</text></assignment>",
        "a.html": "<p>Write.",
        "course_settings/canvas_export.txt": "A joke.",
    }
    assert Loaded(write(tmp_path, files)).of_items("text") == ["Take care.\nWhy?\na<b\nHow?\na<b", "Write."]


@pytest.mark.parametrize(
    "href",
    [
        "$IMS-CC-FILEBASE$/b%20c.html?canvas_download=1",
        "%24IMS-CC-FILEBASE%24/b%20c.html",
        "$1EdTech-CC-FILEBASE$/b c.html",
        "$IMS_CC_FILEBASE$../web_resources/b%20c.html",
        "../web_resources/B%20C.html#top",
        "%24WIKI_REFERENCE%24/pages/here?titleize=0",
    ],
)
def test_a_link_leads_to_its_item(tmp_path, href):
    page = f'<p>See <a href="{href}">this</a>, not <a href="gone.html">that</a>, for all that there is to know.'
    name = "wiki_content/here.html" if "WIKI" in href else "web_resources/b c.html"
    files = {"imsmanifest.xml": one_lesson("a.html"), "pages/a.html": page, name: "<p>Here."}
    loaded = Loaded(write(tmp_path, files))
    lesson, target = loaded.typed(LG.Item)
    assert loaded.objects(lesson, SCHEMA.mentions) == [target]


def test_an_href_that_names_nothing(tmp_path):
    content = '<manifest><resources><resource href="#"/></resources></manifest>'
    assert Loaded(write(tmp_path, {"imsmanifest.xml": content})).of_items("name") == ["Untitled"]
