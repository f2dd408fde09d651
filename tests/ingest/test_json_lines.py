import gzip
import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from pyoxigraph import RdfFormat, parse

from ingest.loaded import Loaded, load_file, write
from loregraph.errors import UsageError
from loregraph.ingest import read_texts
from loregraph.store.terms import LG, RDF, SCHEMA, SKOS, to_ntriples, value_of

ROWS = '{"id": "a/1", "title": "Café", "text": "One.\\n\\n Two."}\n{"id": 7, "text": "Three."}\n'
seeded = settings(derandomize=True, max_examples=150, deadline=None, database=None)


def values_of(predicate, **record):
    return [value_of(o) for _, p, o in read_texts([{"title": "T", **record}], "s") if p == predicate]


def test_a_record_gives_exactly_these_triples(tmp_path):
    row = {"id": "a 1", "title": "Acids", "text": "Acids\nSour.", "language": "EN_us", "labels": ["gold"]}
    item = "<https://w3id.org/loregraph/id/item/src/a%201>"
    assert load_file(tmp_path, "x.jsonl", json.dumps(row)).triples == [
        (item, RDF.type, LG.Item),
        (item, SCHEMA.identifier, '"a 1"'),
        (item, SCHEMA.name, '"Acids"'),
        (item, SCHEMA.text, '"Acids\\nSour."'),
        (item, SCHEMA.inLanguage, '"en-US"'),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("x.JSONL", ROWS.encode("utf-8-sig")),
        ("x.ndjson", ROWS.encode("utf-16")),
        ("x.jsonl", ROWS.replace("\n", "\r\n\r\n")),
        ("x.jsonl", ROWS.replace("\n", "\r")),
        ("x.jsonl", ROWS.replace('"title"', '"Title"').replace('"id"', '"ID"').replace("7", "7.0")),
        ("x.jsonl", unicodedata.normalize("NFD", ROWS)),
        ("x.jsonl.GZ", gzip.compress(ROWS.encode(), mtime=0)),
    ],
)
def test_however_it_is_saved(tmp_path, name, content):
    loaded = load_file(tmp_path, name, content)
    assert loaded.of_items("identifier") == ["a/1", "7"]
    assert loaded.of_items("name") == ["Café", None]
    assert loaded.of_items("text") == ["One.\n\n Two.", "Three."]


def test_repeated_ids_are_counted_across_the_source(tmp_path):
    write(tmp_path, {"a.jsonl": '{"id": "x", "text": "1"}\n\n{"text": "2"}', "b.jsonl": '{"id": "x", "text": "3"}'})
    assert [item.split("/item/")[1] for item in Loaded(tmp_path).typed(LG.Item)] == ["src/x>", "src/2>", "src/x/2>"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (ROWS + '\n{"text": "cut', "Line 4 is not valid JSON"),
        ('[{"text": "x"}]', "Line 1 is not a JSON object"),
        (ROWS + '{"title": {"en": "x"}}', 'Line 3: "title" must hold text'),
        ('{"title": "a", "Title": "b"}', '"title" is given twice'),
        ('{"name": "x"}\n{"body": "y"}', "The keys found are: name, body."),
        (ROWS.encode("cp1252"), "Line 1 is not UTF-8"),
        ('{"a":' * 100_000, "Line 1"),
        ("\n", "empty"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_malformed_file_is_refused_whole(tmp_path, content, cause):
    loaded = load_file(tmp_path, "x.jsonl", content)
    assert cause in loaded.refused["x.jsonl"]
    assert not loaded.triples


def test_what_is_left_out_is_named(tmp_path):
    loaded = load_file(tmp_path, "x.jsonl", ROWS + '{"title": " ", "text": NaN}\n{"text": "x", "language": "Elvish"}')
    assert loaded.of_items("identifier") == ["a/1", "7", "4"]
    assert "line 3" in loaded.warnings
    assert "Elvish" in loaded.warnings


@pytest.mark.parametrize(
    ("stated", "tags"),
    [("fre", ["fr"]), ("German", ["de"]), ("ZH-hant-tw", ["zh-Hant-TW"]), ("es-419", ["es-419"]), ("x-none", [])],
)
def test_languages(stated, tags):
    assert values_of(SCHEMA.inLanguage, language=stated) == tags


def test_subject_names_become_labels():
    record = {"title": "T", "subjects": ["Cell Biology", "cell  biology"]}
    concept = "<https://w3id.org/loregraph/id/subject/cell-biology>"
    assert {(p, o) for s, p, o in read_texts([record], "s") if s == concept} == {
        (RDF.type, SKOS.Concept),
        (RDF.type, LG.Label),
        (RDF.type, LG.Term),
        (SKOS.prefLabel, '"Cell Biology"'),
        (SKOS.inScheme, "<https://w3id.org/loregraph/id/scheme/subjects>"),
    }
    assert len(values_of(SCHEMA.about, subjects=["C", "C++", "C#", "c#", "+", "#"])) == 5


def test_subject_iris_are_only_typed():
    assert values_of(SCHEMA.about, subjects=["<http://x.org/1>", "urn:x:2"]) == ["http://x.org/1", "urn:x:2"]
    triples = read_texts([{"title": "T", "subjects": "http://x.org/1"}], "s")
    assert [(p, o) for s, p, o in triples if s == "<http://x.org/1>"] == [(RDF.type, SKOS.Concept)]


@pytest.mark.parametrize("record", [{}, {"text": " "}, "text", {"text": True}, {"text": "x", "subjects": [{}]}])
def test_a_caller_is_told_which_record_is_bad(record):
    with pytest.raises(UsageError, match="Record 2"):
        read_texts([{"text": "Fine."}, record], "s")


def test_no_other_format_is_imported(tmp_path):
    script = """
import pathlib, sys
from loregraph.ingest import read_source
assert read_source(pathlib.Path(sys.argv[1]), "s").members
assert not {"lxml", "yaml", "selectolax", "markdown_it", "charset_normalizer"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, write(tmp_path, {"x.jsonl": ROWS})], check=True)


@seeded
@given(st.text(st.characters() | st.sampled_from('\ud800\x03\uffff\u0301e\n"\\')))
def test_any_string_gives_valid_rdf_and_xml(text):
    triples = read_texts([{"id": text, "title": f"T{text}", "text": text, "subjects": [text, f"http://{text}"]}], text)
    assert len(list(parse(to_ntriples(triples), RdfFormat.N_TRIPLES))) == len(triples)
    for _, _, term in triples:
        etree.Element("any").text = value_of(term)
        assert term[0] == "<" or unicodedata.is_normalized("NFC", value_of(term))


@seeded
@given(st.lists(st.text("cC+#- é_", min_size=1, max_size=4), max_size=30))
def test_subjects_are_the_same_only_if_their_names_are(names):
    distinct = {" ".join(name.lower().split()) for name in names} - {""}
    assert len(values_of(SCHEMA.about, subjects=names)) == len(distinct)
