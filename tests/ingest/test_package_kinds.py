import json

import pytest

from ingest.loaded import Loaded, write, write_zip
from ingest.test_archives import write_tar
from ingest.test_packages import outline
from ingest.test_sources import SAMPLES
from loregraph.store.terms import LG, SCHEMA, is_iri, value_of
from support import require


@pytest.fixture(params=["zip", "tar", "folder"])
def load(request, tmp_path):
    if request.param == "folder":
        return lambda files: Loaded(write(tmp_path / "c", files))
    pack = write_zip if request.param == "zip" else write_tar
    return lambda files: Loaded(pack(tmp_path / "c.mbz", {f"./top/{name}": data for name, data in files.items()}))


def activity(kind, key, body):
    return {
        f"activities/{kind}_{key}/{kind}.xml": f"""<activity contextid="{key}0">
            <{kind}><name>{kind.title()}</name>{body}</{kind}></activity>"""
    }


def stored(context, area, name, digest):
    component, filearea = area.split("/")
    return f"""<file><contenthash>{digest}</contenthash><contextid>{context}</contextid><author>SECRET</author>
        <component>{component}</component><filearea>{filearea}</filearea><filepath>/</filepath>
        <filename>{name}</filename></file>"""


def backup(*kinds):
    entries = "".join(
        f"""<activity><moduleid>{key}</moduleid><sectionid>7</sectionid><modulename>{kind}</modulename>
        <title>Listed</title><directory>activities/{kind}_{key}</directory></activity>"""
        for key, kind in enumerate(kinds, 1)
    )
    return {
        "moodle_backup.xml": f"""<moodle_backup><information><contents><activities>{entries}</activities><sections>
            <section><sectionid>7</sectionid><title>1</title><directory>sections/section_7</directory></section>
            </sections></contents></information></moodle_backup>""",
        "course/course.xml": "<course><fullname>Chemistry</fullname><lang>pt_br</lang></course>",
        "sections/section_7/section.xml": "<section><name>$@NULL@$</name><sequence>2,1</sequence></section>",
    }


def test_a_moodle_course(load):
    chapters = """<chapters>
        <chapter id="1"><pagenum>2</pagenum><subchapter>1</subchapter><title>Weak</title>
        <content>Mild.</content></chapter>
        <chapter id="2"><pagenum>1</pagenum><title>Acids</title><content>Sour.</content></chapter></chapters>"""
    link = '&lt;a href="$@BOOKVIEWBYID*1@$">Read&lt;/a> it.'
    loaded = load(
        backup("book", "page", "resource", "url")
        | activity("book", 1, chapters)
        | activity("page", 2, f"<intro>$@NULL@$</intro><content>{link}</content>")
        | activity("resource", 3, "")
        | {
            "files.xml": f"<files>{stored(30, 'mod_resource/content', 'a.md', 'abc')}</files>",
            "files/ab/abc": "Attached.",
        }
    )
    assert outline(loaded) == [
        "Package Chemistry",
        " 1 Course Chemistry",
        "  1 Module Section 1",
        "   1 Item Page",
        "   2 Item Book",
        "    1 Item Acids",
        "     1 Item Weak",
        "   3 Item Resource",
        "   4 Item Listed",
    ]
    assert loaded.of_items("text") == ["Read it.", None, "Sour.", "Mild.", "Attached.", None]
    assert set(loaded.of_items("inLanguage")) == {"pt-BR"}
    assert loaded.warnings == "activities/url_4/url.xml is missing from the package."
    page, book, *_ = loaded.typed(LG.Item)
    assert loaded.objects(page, SCHEMA.mentions) == [book]


def test_a_moodle_name_loses_its_markup(load):
    page = "<activity><page><name>&lt;em&gt;Acids&lt;/em&gt;: pH &lt; 7</name></page></activity>"
    loaded = load(backup("page") | {"activities/page_1/page.xml": page})
    assert loaded.of_items("name") == ["Acids: pH < 7"]


def test_nothing_of_a_learner_is_read(load):
    entry = "<entry><concept>{}</concept><definition>{}</definition><teacherentry>{}</teacherentry></entry>"
    handed_in = [("assignsubmission_file/submission_files", 30), ("mod_forum/attachment", 10), ("user/private", 10)]
    loaded = load(
        backup("forum", "glossary", "assign", "wiki", "lesson")
        | activity(
            "forum", 1, "<intro>Talk.</intro><discussions><discussion><name>SECRET</name></discussion></discussions>"
        )
        | activity(
            "glossary", 2, f"<entries>{entry.format('Acid', 'Sour.', 1)}{entry.format('SECRET', '', 0)}</entries>"
        )
        | activity("assign", 3, "<submissions><submission><onlinetext>SECRET</onlinetext></submission></submissions>")
        | activity("wiki", 4, "<pages><page><title>SECRET</title><content>SECRET</content></page></pages>")
        | activity("lesson", 5, "<pages><page><contents>Go.</contents><useranswer>SECRET</useranswer></page></pages>")
        | {"files.xml": f"<files>{''.join(stored(c, area, 'SECRET.txt', 'abc') for area, c in handed_in)}</files>"}
        | dict.fromkeys(["files/ab/abc", "users.xml", "course/logs.xml", "SECRET.txt"], "SECRET")
    )
    assert loaded.of_items("text") == ["Acid\nSour.", "Talk.", None, None, "Go."]
    assert "SECRET" not in str(loaded.reading)


def test_a_backup_of_moodle_1_is_refused(load):
    loaded = load({"moodle.xml": "<MOODLE_BACKUP/>", "moddata/assignment/1/essay.txt": "SECRET"})
    assert "Moodle 1" in str(loaded.refused)
    assert not loaded.triples


def question(key, text):
    return (
        f'<questions><question id="{key}"><parent>0</parent><questiontext>{text}</questiontext></question></questions>'
    )


def versions(key, *texts):
    each = (
        f"<question_versions><version>{n}</version>{question(key + n, text)}</question_versions>" for n, text in texts
    )
    return f'<question_bank_entry id="{key}"><question_version>{"".join(each)}</question_version></question_bank_entry>'


@pytest.mark.parametrize(
    ("slot", "bank"),
    [
        ("<questionid>1</questionid>", question(1, "Why?") + question(2, "How?")),
        (
            "<question_reference><questionbankentryid>10</questionbankentryid></question_reference>",
            versions(10, (2, "Why?"), (1, "Wy?")) + versions(20, (1, "How?")),
        ),
    ],
    ids=["Moodle 3", "Moodle 4"],
)
def test_moodle_questions(tmp_path, slot, bank):
    files = backup("quiz") | activity(
        "quiz", 1, f"<question_instances><question_instance>{slot}</question_instance></question_instances>"
    )
    files["questions.xml"] = f'<all><question_category id="1"><name>Spare</name>{bank}</question_category></all>'
    loaded = Loaded(write(tmp_path, files))
    assert loaded.of_items("name") + loaded.of_items("text") == ["Quiz", "Spare", "Why?", "How?"]


def test_open_edx(load):
    loaded = load(
        {
            "course.xml": '<course url_name="run" org="Uni" course="c"/>',
            "course/run.xml": '<course language="de"><chapter url_name="one"/><wiki slug="w"/></course>',
            "policies/run/policy.json": '{"course/run": {"display_name": "Chemie"}}',
            "chapter/one.xml": """<chapter display_name="Acids"><chapter url_name="one"/><vertical display_name="Unit">
                <html url_name="h"/><html url_name="gone"/><problem display_name="Try"><label>Which?</label>
                <choice>This<choicehint>No.</choicehint></choice>
                <solution>That.</solution><script>x = 1</script></problem>
                <video display_name="Film" sub="v"/></vertical></chapter>""",
            "html/h.xml": '<html filename="h"/>',
            "html/h.html": "<p>Sour.</p>",
            "static/subs_v.srt.sjson": '{"text": ["Hello", "all."]}',
            "drafts/html/d.html": "<p>Not yet.</p>",
        }
    )
    assert outline(loaded) == [
        "Package Chemie",
        " 1 Course Chemie",
        "  1 Module Acids",
        "   1 Module Unit",
        "    1 Item Unit",
        "    2 Item Try",
        "    3 Item Film",
    ]
    assert loaded.of_items("text") == ["Sour.", "Which?\nThis", "Hello all."]
    assert loaded.warnings == "html/gone.xml is missing from the package."


def test_a_folder_with_some_other_course_xml_is_no_package(tmp_path):
    loaded = Loaded(write(tmp_path, {"course.xml": "<course><title>A</title></course>", "a.txt": "Text."}))
    assert not loaded.typed(LG.Package)
    assert "a.txt" in loaded.of_items("identifier")


BLANKS = {"text": "Fill in.", "questions": ["<p>Acids are *sour/tart:a taste*.</p>"], "check": "Check"}
SEMANTICS = [
    {"name": "text", "type": "text"},
    {"name": "questions", "type": "list", "field": {"name": "question", "type": "text"}},
    {"name": "check", "type": "text", "default": "Check", "common": True},
]
H5P = {
    "h5p.json": '{"title": "Tastes", "language": "und", "mainLibrary": "H5P.Column", "license": "U"}',
    "content/content.json": json.dumps({"content": [{"library": "H5P.Blanks 1.12", "params": BLANKS}]}),
}


@pytest.mark.parametrize("libraries", [{}, {"H5P.Blanks-1.12/semantics.json": json.dumps(SEMANTICS)}])
def test_h5p(load, libraries):
    loaded = load(H5P | libraries)
    assert loaded.of_items("name") + loaded.of_items("text") == ["Tastes", "Fill in.\nAcids are sour."]
    assert loaded.of_items("license") + loaded.of_items("inLanguage") == [None, None]


def test_an_interactive_book(tmp_path):
    chapter = {"library": "H5P.Text 1.1", "params": {"text": "Sour."}, "metadata": {"title": "Acids"}}
    index = '{"title": "Book", "mainLibrary": "H5P.InteractiveBook"}'
    loaded = Loaded(write(tmp_path, {"h5p.json": index, "content/content.json": json.dumps({"chapters": [chapter]})}))
    assert outline(loaded) + loaded.of_items("text") == ["Package Book", " 1 Item Acids", "Sour."]


def test_h5p_in_a_moodle_backup(tmp_path):
    files = backup("h5pactivity") | activity("h5pactivity", 1, "")
    files["files.xml"] = f"<files>{stored(10, 'mod_h5pactivity/package', 'a.h5p', 'abc')}</files>"
    files["files/ab/abc"] = write_zip(tmp_path / "a.h5p", H5P).read_bytes()
    assert Loaded(write(tmp_path / "c", files)).of_items("text") == ["Fill in.\nAcids are sour."]


NAV = """<html xmlns:e="http://www.idpf.org/2007/ops"><nav e:type="landmarks"><li><a href="b.xhtml">Start</a></li></nav>
    <nav e:type="toc"><ol><li><span>Part</span><ol><li><a href="b.xhtml#top">Bases</a><ol>
    <li><a href="b.xhtml#more">More</a></li>
    <li><a href="a%201.xhtml">Acids</a></li></ol></li></ol></li></ol></nav></html>"""
NCX = """<ncx><navMap><navPoint><navLabel><text>Part</text></navLabel><content src="cover.xhtml"/>
    <navPoint><navLabel><text>Bases</text></navLabel><content src="b.xhtml"/>
    <navPoint><navLabel><text>Acids</text></navLabel><content src="a%201.xhtml"/></navPoint>
    </navPoint></navPoint></navMap></ncx>"""


def book(navigation, attributes):
    return {
        "META-INF/container.xml": '<container><rootfile full-path="OPS/book.opf"/></container>',
        "OPS/book.opf": f"""<package xmlns="http://www.idpf.org/2007/opf" xmlns:dc="http://purl.org/dc/elements/1.1/">
            <metadata><dc:title>Chemistry</dc:title><dc:creator>A. Writer</dc:creator></metadata>
            <manifest><item id="a" href="a%201.xhtml"/><item id="b" href="b.xhtml"/><item id="c" href="c.xml"/>
            <item id="cover" href="cover.xhtml"/><item id="toc" href="toc" {attributes}/></manifest>
            <spine><itemref idref="cover"/><itemref idref="b"/><itemref idref="a"/><itemref idref="c"/>
            </spine></package>""",
        "OPS/toc": navigation,
        "OPS/cover.xhtml": "<title>Cover</title><img src='a.png'/>",
        "OPS/a 1.xhtml": "<title>Chemistry</title><p>Sour.</p>",
        "OPS/b.xhtml": "<title>Chemistry</title><p>Bitter.</p>",
        "OPS/c.xml": "<h1>Salts</h1><p>Salty.</p>",
    }


@pytest.mark.parametrize(
    "files", [book(NAV, 'properties="nav"'), book(NCX, 'media-type="application/x-dtbncx+xml"')], ids=["3", "2"]
)
def test_epub(load, files):
    loaded = load(files)
    assert outline(loaded) == [
        "Package Chemistry",
        " 1 Module Part",
        "  1 Item Bases",
        "   1 Item Acids",
        "   2 Item Salts",
    ]
    assert loaded.of_items("text") == ["Bitter.", "Sour.", "Salty."]
    assert loaded.values(loaded.typed(LG.Package)[0], SCHEMA.author) == ["A. Writer"]


def test_an_encrypted_epub_is_refused(load):
    locked = {"META-INF/encryption.xml": '<encryption><CipherReference URI="OPS/b.xhtml"/></encryption>'}
    assert "DRM" in str(load(book(NAV, "") | locked).refused)


@pytest.mark.parametrize("format", ["ims-cp", "common-cartridge", "moodle-mbz", "olx", "h5p", "epub"])
def test_packages_of_other_producers(format):
    require(SAMPLES.is_dir(), "the sample files of other producers are not in ../shared")
    for facts in json.loads((SAMPLES / "expected.json").read_text("utf-8")):
        if facts["format"] == format:
            loaded = Loaded(SAMPLES / facts["path"])
            text = " ".join(word for *_, term in loaded.triples if not is_iri(term) for word in value_of(term).split())
            assert not loaded.refused
            assert (facts["title"] or "") in text
            assert (facts["phrase"] or "") in text
