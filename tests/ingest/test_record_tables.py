import csv
import io
import json
from datetime import date

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.loaded import Loaded, load_file, write
from loregraph.ingest import read_source
from loregraph.ingest.crosswalk import FIELD
from loregraph.ingest.minting import Minter, subject_iri
from loregraph.ingest.records.tables import read_table
from loregraph.ingest.subject_links import concepts_meant
from loregraph.store.terms import LG, SCHEMA, XSD, value_of

HEADER = ["ID", "Title", "Authors", "Date", "Language", "Subjects", "Abstract", "Shelf mark"]
ROWS = [
    [
        "7",
        "Acids; bases | salts",
        "Müller, Eva||Li Wei",
        "2020-03-25",
        "fre",
        "Acids; Salts",
        "<p>Café &amp; pH</p>",
        "12",
    ],
    ["8", "Über Bäume", "Jo Doe", "2019-11-02", "en_US", "Trees|Woods", "Große Bäume, a < b", "0.3"],
]


def table(rows=(HEADER, *ROWS), delimiter=","):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows(rows)
    return written.getvalue()


def workbook(**sheets):
    written = io.BytesIO()
    with xlsxwriter.Workbook(written, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(number, 1, row)
    return written.getvalue()


def test_columns_fill_their_properties_and_unknown_ones_are_kept(tmp_path):
    loaded = load_file(tmp_path, "t.csv", table())
    first, _ = loaded.typed(LG.Item)
    assert loaded.of_items("identifier") == ["7", "8"]
    assert loaded.of_items("name") == ["Acids; bases | salts", "Über Bäume"]
    assert loaded.of_items("description") == ["Café & pH", "Große Bäume, a < b"]
    assert loaded.of_items("inLanguage") == ["fr", "en-US"]
    assert loaded.values(first, SCHEMA.author) == ["Müller, Eva", "Li Wei"]
    assert loaded.objects(first, SCHEMA.about) == [subject_iri("Acids"), subject_iri("Salts")]
    assert loaded.objects(first, SCHEMA.datePublished) == [f'"2020-03-25"^^{XSD.date}']
    assert (loaded.values(first, FIELD["shelf-mark"]), loaded.warnings) == (["12"], "")


DUBLIN_CORE = ["id", "dc.title[en]", "dc.contributor.author", "dcterms:issued", "dc.language.iso", "dc.subject.other"]
TYPED = [[int(r[0]), *r[1:3], date.fromisoformat(r[3]), *r[4:7], float(r[7])] for r in ROWS]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "\ufeffsep=;\r\n" + table(delimiter=";")),
        ("t.csv", table(delimiter="\t").encode("utf-16")),
        ("t.csv", table().replace("\r\n", "\r").encode("cp1252")),
        (
            "t.tsv",
            table([["Title", "Our books"], [], [name.upper() for name in HEADER], ROWS[0], ["", ""], ROWS[1]], "\t"),
        ),
        ("t.csv", table([HEADER, ROWS[0], HEADER, ROWS[1]], "|")),
        ("t.csv", table([[*DUBLIN_CORE, "dc.description.abstract[en_US]", "shelf_mark"], *ROWS])),
        ("t.csv", table().replace("2020-03-25", "25/03/2020").replace("2019-11-02", "02/11/2019")),
        ("t.csv", table().replace("2020-03-25", "3/25/2020").replace("2019-11-02", "11/2/2019")),
        ("t.csv", table().replace("2020-03-25", "43915")),
        (
            "t.xlsx",
            workbook(Cover=[["Title", "Ours"], ["Author", "Us"], ["Date", 2020]], Books=[["Ours"], [], HEADER, *TYPED]),
        ),
        ("t.xls", table(delimiter="\t")),
        ("t.json", json.dumps({"hits": [dict(zip(HEADER, row, strict=True)) for row in ROWS]})),
    ],
    ids=range(12),
)
def test_a_table_is_the_same_however_it_was_saved(tmp_path, name, content):
    assert sorted(load_file(tmp_path, name, content).triples) == sorted(load_file(tmp_path, "a.csv", table()).triples)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text('é,;|"a', max_size=8).map("x{}".format), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_titles_come_back_whole(titles, delimiter):
    data = table([["Year", "Article Title"], *([2020, title] for title in titles)], delimiter).encode()
    assert [value_of(o) for _, p, o in read_table(data, "t.csv", Minter("s"), print) if p == SCHEMA.name] == titles


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("title,date\nA,01/02/2020\nB,03/04/2020\n", "which number is the day"),
        ("id,title\n1,A\n1,B\n", "repeat an id"),
        ("title,year\nA,2020\nB, a sequel,2021\n", "wrong columns: line 3"),
        ("id,title\n1,A\n2,\n", "no title"),
    ],
)
def test_doubtful_rows_load_with_a_warning(tmp_path, content, warning):
    loaded = load_file(tmp_path, "t.csv", content)
    assert len(set(loaded.typed(LG.Item))) == 2 and warning in loaded.warnings


def test_a_table_of_texts_may_name_its_subjects(tmp_path):
    loaded = load_file(tmp_path, "t.csv", "text,subjects\nLava flows.,Geology; Hot rocks\n")
    assert loaded.objects(*loaded.typed(LG.Item), SCHEMA.about) == [subject_iri("Geology"), subject_iri("Hot rocks")]


def test_every_sheet_of_records_is_read(tmp_path):
    loaded = load_file(tmp_path, "t.xlsx", workbook(A=[["Title"], [1984]], Sums=[[1, 2]], B=[["Titel"], ["Faust"]]))
    assert (loaded.of_items("name"), loaded.of_items("identifier")) == (["1984", "Faust"], ["1", "B/1"])
    assert "Sums" in loaded.warnings


def test_bad_workbooks_are_refused(tmp_path):
    sparse = workbook(A={0: ["Title"], 1_000_000: [*[None] * 10_000, "x"]})
    assert "limit of 20,000,000 cells" in load_file(tmp_path, "a.xlsx", sparse).refused["a.xlsx"]
    assert "damaged" in load_file(tmp_path, "a.xlsx", sparse[:500]).refused["a.xlsx"]


def test_other_data_in_a_folder_is_left_out_with_a_warning(tmp_path):
    files = {
        "grades.csv": "id,name,subject,date\n1,Ada,Maths,2020\n",
        "package.json": '{"name": "app", "description": "A tool", "author": "Ada"}',
        "settings.json": "{// ours\n}",
        "pom.xml": "<project><name>app</name></project>",
        "sums.xlsx": workbook(A=[[1, 2]]),
    }
    loaded = Loaded(write(tmp_path, files))
    assert (loaded.triples, loaded.refused) == ([], {})
    assert [warning.path for warning in loaded.reading.warnings] == sorted(files)


def test_nested_json_gives_names_and_lists(tmp_path):
    record = {"id": 7, "metadata": {"title": "Lava", "creators": [{"name": "Ada; Countess", "orcid": "0-1"}]}}
    loaded = load_file(tmp_path, "t.json", json.dumps([record]))
    assert (loaded.of_items("name"), loaded.of_items("author")) == (["Lava"], ["Ada; Countess"])
    assert loaded.values(*loaded.typed(LG.Item), FIELD["creators-orcid"]) == ["0-1"]


def test_subjects_resolve_by_label_or_notation(tmp_path):
    files = {"r.csv": "title,subject\nA,qe521; TREES\n", "v.tsv": "<urn:x:1>\tvolcanoes\tQE521\n<urn:x:2>\ttrees\t58\n"}
    triples = Loaded(write(tmp_path, files)).triples
    assert concepts_meant(triples, triples) == {subject_iri("qe521"): "<urn:x:1>", subject_iri("trees"): "<urn:x:2>"}


def read_with(tmp_path, crosswalks, name, content):
    write(tmp_path, {name: content} | {f"loaders/{file}": text for file, text in crosswalks.items()})
    return read_source(tmp_path / name, "s", loaders=tmp_path / "loaders")


@pytest.mark.parametrize(
    ("file", "options", "name", "content"),
    [
        ("columns.toml", "", "t.csv", "Heading,Note,Abstract\nLava,Hot,secret\n"),
        ("ours.toml", 'files = "T.*"', "t.csv", "Heading,Note,Abstract\nLava,Hot,secret\n"),
        ("ours.toml", 'record = "Book"', "t.xml", "<all><book><Heading>Lava</Heading><note>Hot</note></book></all>"),
    ],
)
def test_a_users_crosswalk_adds_and_drops_fields(tmp_path, file, options, name, content):
    crosswalk = f'{options}\n[fields]\nHeading = "schema:name"\nnote = "https://example.org/note"\nabstract = ""'
    (member,) = read_with(tmp_path, {file: crosswalk}, name, content).members
    stated = {p: o for _, p, o in member.triples}
    assert (stated[SCHEMA.name], stated["<https://example.org/note>"]) == ('"Lava"', '"Hot"')
    assert "secret" not in str(stated)


@pytest.mark.parametrize(
    ("file", "crosswalk", "cause"),
    [
        ("columns.toml", "[fields", "not valid TOML"),
        ("columns.toml", 'title = "schema:name"', "no [fields]"),
        ("columns.toml", '[fields]\ntitle = "name"', '"name" is not a property'),
        ("columns.toml", '[fields]\ndc.title = "schema:name"', "quotation marks"),
        ("columns.toml", "keepall = true\n[fields]", "not one of the options"),
        ("colums.toml", "[fields]", "name of a bundled one"),
    ],
)
def test_a_bad_crosswalk_is_named_with_its_fault(tmp_path, file, crosswalk, cause):
    (problem,) = read_with(tmp_path, {file: crosswalk}, "t.csv", table()).refused
    assert file in problem.cause and cause in problem.cause
