import json
import textwrap
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from docx import Document
from hypothesis import given, settings
from hypothesis import strategies as st
from pptx import Presentation

from ingest.document_files import column, docx, pdf, run, saved, zipped
from ingest.loaded import Loaded, load_file, write, write_zip
from loregraph.errors import UnreadableError
from loregraph.ingest.documents import describe_document
from loregraph.store.terms import LG, SCHEMA

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)


def described(name, content):
    description = describe_document(content.encode() if isinstance(content, str) else content, name, print)
    return description[SCHEMA.name][0], description[SCHEMA.text][0].split("\n")


def lesson_pages():
    bodies = [
        [
            (72, 690, 20, "Acids and"),
            (72, 666, 20, "their bases"),
            *column(
                620,
                "An acid is a substance that gives pro-",
                "tons to a base, as was first argued by",
                "Lowry. A well-known acid is vinegar.",
                "",
                "Lemon juice is another that is a well-",
                "known acid, and it keeps a cut apple",
            ),
        ],
        column(660, "from turning brown.", "Bases feel soapy, and there are two:", "- lye", "- ammonia"),
        column(660, "Salts come of both."),
    ]
    return [[(72, 760, 9, f"Chemistry, page {n}"), *body, (300, 40, 9, str(n))] for n, body in enumerate(bodies, 7)]


@pytest.mark.parametrize("sideways", [False, True])
def test_pdf_paragraphs(sideways):
    assert described("a.pdf", pdf(lesson_pages(), sideways=sideways)) == (
        "Acids and their bases",
        [
            "Acids and their bases",
            "An acid is a substance that gives protons to a base, as was first argued by Lowry. "
            "A well-known acid is vinegar.",
            "Lemon juice is another that is a well-known acid, and it keeps a cut apple from turning brown.",
            "Bases feel soapy, and there are two:",
            "lye",
            "ammonia",
            "Salts come of both.",
        ],
    )


@seeded
@given(
    st.lists(st.lists(st.sampled_from(["acid", "of", "Lowry", "neutralises"]), min_size=20, max_size=40), max_size=4)
)
def test_wrapped_paragraphs_come_back(drawn):
    paragraphs = [f"The {' '.join(words)}." for words in [["salt"] * 30, *drawn]]
    lines = [line for paragraph in paragraphs for line in [*textwrap.wrap(paragraph, 60), ""]]
    assert described("a.pdf", pdf([column(660, *lines)]))[1] == paragraphs


def test_pdfs_on_several_threads():
    data = pdf(lesson_pages())
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(described, ["a.pdf"] * 40, [data] * 40)) == [described("a.pdf", data)] * 40


@pytest.mark.parametrize(
    "title",
    [
        "Slide 1",
        "PowerPoint Presentation",
        "PowerPoint-Präsentation",
        "Microsoft Word - x.docx",
        "untitled",
        "Document2",
        "acids.dvi",
        "week_3_final",
        "Faculty Handout Template",
    ],
)
def test_a_misleading_title_gives_way(tmp_path, title):
    loaded = load_file(tmp_path, "a.pdf", pdf(lesson_pages(), f"/Title({title})"))
    assert loaded.of_items("name") == ["Acids and their bases"]
    assert loaded.objects(loaded.typed(LG.Item)[0], LG.inferred) == [SCHEMA.name]


@pytest.mark.parametrize("title", ["Templates in C++", "Slide rules", "COVID-19", "1984", "Node.js"])
def test_embedded_metadata_is_not_marked(tmp_path, title):
    info = f"/Title({title})/Author(Ada Obi)/CreationDate(D:20210304120000Z)"
    loaded = load_file(tmp_path, "a.pdf", pdf(lesson_pages(), info))
    assert [loaded.of_items(name)[0] for name in ("name", "author", "dateCreated")] == [title, "Ada Obi", "2021-03-04"]
    assert not loaded.objects(loaded.typed(LG.Item)[0], LG.inferred)


def test_a_manifest_outranks_an_inferred_title(tmp_path):
    manifest = """<manifest><organizations><organization identifier="o"><title>Course</title>
    <item identifier="i" identifierref="r"><title>Week one</title></item></organization></organizations>
    <resources><resource identifier="r" href="a.pdf"/><resource identifier="s" href="b.pdf"/></resources></manifest>"""
    files = {"imsmanifest.xml": manifest, "a.pdf": pdf(lesson_pages()), "b.pdf": pdf(lesson_pages())}
    loaded = Loaded(write_zip(tmp_path / "c.zip", files))
    marks = {loaded.values(item, SCHEMA.name)[0]: loaded.objects(item, LG.inferred) for item in loaded.typed(LG.Item)}
    assert marks == {"Week one": [], "Acids and their bases": [SCHEMA.name]}


def test_a_partly_scanned_pdf_warns(tmp_path):
    assert "2 of its 3 pages hold no text" in load_file(tmp_path, "a.pdf", pdf([column(600, "Cover"), [], []])).warnings


def test_docx_as_a_word_processor_writes_it():
    document = Document()
    document.core_properties.title = "Document1"
    document.add_paragraph("School of Science.")
    document.add_heading("Acids", 0)
    document.add_paragraph("They are ").add_run("sour.\tVery.").bold = True
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Lemon", "2"), strict=True):
        cell.text = text
    document.sections[0].footer.paragraphs[0].text = "Page"
    lines = ["School of Science.", "Acids", "They are sour. Very.", "Lemon; 2"]
    assert described("a.docx", saved(document)) == ("Acids", lines)


def test_docx_changes_boxes_and_notes():
    box = f"<w:txbxContent><w:p>{run('Take care.')}</w:p></w:txbxContent>"
    body = f"""<w:p>{run("Acids are ")}<w:del><w:r><w:delText>sweet</w:delText></w:r></w:del>
    <w:ins>{run("sour")}</w:ins><w:moveFrom>{run("moved")}</w:moveFrom>{run("hidden", "<w:vanish/>")}
    <w:r><w:instrText>PAGE</w:instrText></w:r>{run(".", '<w:vanish w:val="0"/>')}</w:p>
    <w:p><w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>
    </mc:AlternateContent></w:r></w:p>"""
    lines = ["Acids are sour.", "Take care.", "See Lowry."]
    assert described("a.docx", docx(body, f"<w:p>{run('See Lowry.')}</w:p>")) == ("a", lines)


def test_pptx_in_the_order_shown():
    deck = Presentation()
    for title, body, notes in (("Bases", "Soapy", "Say why."), ("Acids", "Sour", "Bring a lemon.")):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text, slide.placeholders[1].text = title, body
        slide.notes_slide.notes_text_frame.text = notes
    order = deck.element.sldIdLst
    order.append(order[0])
    assert described("a.pptx", saved(deck)) == (
        "Acids",
        ["Acids", "Sour", "Bring a lemon.", "Bases", "Soapy", "Say why."],
    )


def test_opendocument():
    content = """<o:document-content xmlns:o="urn:o" xmlns:t="urn:t"><o:body><o:text>
    <t:tracked-changes><t:p>Gone.</t:p></t:tracked-changes><t:h>Acids</t:h>
    <t:p>They<t:s/>are<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>See Lowry.</t:p></t:note-body>
    </t:note> <t:span>sour</t:span>.</t:p><t:table><t:table-row><t:table-cell><t:p>Lemon</t:p></t:table-cell>
    <t:table-cell><t:p>2</t:p></t:table-cell></t:table-row></t:table></o:text></o:body></o:document-content>"""
    lines = ["Acids", "They are sour.", "Lemon; 2", "See Lowry."]
    assert described("a.odt", zipped({"content.xml": content})) == ("Acids", lines)


def test_notebook():
    cells = [
        {"cell_type": "markdown", "source": ["# Acids\n", "They are *sour*. ![](data:image/png;base64,AAAA)"]},
        {"cell_type": "code", "source": "# pH\nif ph<b: pass", "outputs": [{"data": {"image/png": "AAAA"}}]},
        {"cell_type": "raw", "source": "\\newpage"},
    ]
    lines = ["Acids", "They are sour.", "# pH", "if ph<b: pass"]
    assert described("a.ipynb", json.dumps({"cells": cells})) == ("Acids", lines)


WEBVTT = """WEBVTT
Language: en

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.000 align:start
<v Ada>An <c.loud>acid</c> gives<00:01.500> protons

NOTE check this

00:02.000 --> 00:03.000
to bases &amp; water.

00:03.000 --> 00:04.000
[Music]

00:04.000 --> 00:05.000
<v Ben>Is 3 < 7?
"""


def subrip(*cues):
    return "".join(f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n:02},900\n{cue}\n\n" for n, cue in enumerate(cues))


@pytest.mark.parametrize(
    ("name", "content", "lines"),
    [
        ("a.vtt", WEBVTT, ["An acid gives protons to bases & water.", "Is 3 < 7?"]),
        ("a.srt", subrip("{\\an8}<i>Its pH is</i>", "7", "- Why?"), ["Its pH is 7", "Why?"]),
        ("a.srt", subrip("an acid", "an acid\ngives", "gives a", "gives a\nproton"), ["an acid gives a proton"]),
        ("a.srt", subrip("酸は\nAcids are", "すっぱい。\nsour."), ["酸はすっぱい。", "Acids are sour."]),
    ],
    ids=["webvtt", "subrip", "rolling", "bilingual"],
)
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_captions(name, content, lines, line_end, encoding):
    assert described(name, content.replace("\n", line_end).encode(encoding))[1] == lines


def test_links(tmp_path):
    page = """<nav><a href="https://example.org/menu">Menu</a></nav><p><a href="https://example.org/a b">Web</a>
    <a href="../more/the%20bases.md#top">next</a> <a href="#top">top</a> <a href="mailto:a@example.org">mail</a>
    <a href="../../out.html">out</a> <a href="lemon.png">picture</a> <a href="http://[">broken</a>"""
    loaded = Loaded(write(tmp_path, {"first/a.html": page, "more/the bases.md": "[Back](../first/a.html)."}))
    acids, bases = loaded.typed(LG.Item)
    assert loaded.objects(acids, SCHEMA.mentions) == ["<https://example.org/a%20b>", bases]
    assert loaded.objects(bases, SCHEMA.mentions) == [acids]


def test_markdown_footnotes():
    assert described("a.md", "Sour[^why].\n\n[^why]: See Lowry.")[1] == ["Sour.", "See Lowry."]


def test_front_matter_of_sites(tmp_path):
    content = "---\nauthor:\n- name: Ada Obi\n  affiliation: X\ndate: 4 March 2021\nlicense: {id: 1}\n---\nSour."
    loaded = load_file(tmp_path, "a.md", content)
    assert loaded.of_items("author") + loaded.of_items("datePublished") == ["Ada Obi", "2021-03-04"]


LOCKED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<00><00>]"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", lambda: pdf([[], []]), "no text: it may be a scan"),
        ("locked.pdf", lambda: pdf(lesson_pages(), trailer=LOCKED), "encrypted"),
        ("cut.pdf", lambda: pdf(lesson_pages())[:40], "damaged"),
        ("empty.pdf", bytes, "empty"),
        ("locked.docx", lambda: b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "password"),
        ("cut.docx", lambda: docx("")[:90], "damaged"),
        ("blank.docx", lambda: docx("<w:p/>"), "no text"),
        ("huge.docx", lambda: docx(" " * (33 << 20)), "limit of 32 MB"),
        ("text.pptx", lambda: docx(""), "not a PowerPoint file"),
        ("list.ipynb", lambda: "[1]", "no list of cells"),
        ("cut.ipynb", lambda: '{\n"cells": [', "Line 2 is not valid JSON"),
        ("prose.srt", lambda: "Acids are sour.", "no timings"),
    ],
)
def test_refusals(tmp_path, name, content, cause):
    assert cause in load_file(tmp_path, name, content()).refused[name]


@seeded
@pytest.mark.parametrize(
    ("name", "sound"),
    [("a.pdf", pdf(lesson_pages())), ("a.docx", docx(f"<w:p>{run('Sour.')}</w:p>")), ("a.vtt", WEBVTT.encode())],
    ids=["pdf", "docx", "vtt"],
)
@given(at=st.floats(0, 1), damage=st.binary(min_size=1, max_size=4))
def test_a_damaged_file_is_read_or_refused(name, sound, at, damage):
    start = int(at * len(sound))
    with suppress(UnreadableError):
        assert all(described(name, sound[:start] + damage + sound[start + len(damage) :])[1])
