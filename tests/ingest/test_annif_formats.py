import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.loaded import Loaded, load_file, write
from loregraph.ingest.delimited import rows_of
from loregraph.store.terms import LG, SCHEMA, SKOS

A, B = "<http://example.org/a>", "<info:lc/b>"
TEXTS = ['"Unclosed: the café and the théâtre, à la française', 'Über "große" Bäume']
CORPUS = f"{TEXTS[0]}\t{A} {B}\n{TEXTS[1]}\t{B}\n"
QUOTED = ['"' + text.replace('"', '""') + '"' for text in TEXTS]
VOCABULARY = f"{A}\tcafé\t64\n{B}\ttrees\n"


def subjects(loaded):
    return [loaded.objects(item, SCHEMA.about) for item in loaded.typed(LG.Item)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.tsv", CORPUS),
        ("c.TSV.gz", gzip.compress(CORPUS.encode(), mtime=0)),
        ("c.tsv", "\ufeff" + CORPUS.replace("\n", "\r\n\t\r\n\r\n")),
        ("c.tsv", CORPUS.encode("utf-16")),
        ("c.tsv", CORPUS.encode("cp1252")),
        ("c.tsv", "Our catalogue\n\nText\tSubjects\n" + CORPUS),
        ("c.tsv", "Our catalogue\nAbstract\tYSO\n" + CORPUS),
        ("c.tsv", f"{QUOTED[0]}\t{A[1:-1]}\t{B}\n{QUOTED[1]}\t{B}\t"),
        ("c.csv", f"text,subject_uris\n{QUOTED[0]},{A} {B}\n{QUOTED[1]},{B}\n"),
        ("c.csv", f"subject_uris;text;year\n{A}{B};{QUOTED[0]};1\n{B};{QUOTED[1]};2\n"),
    ],
    ids=range(10),
)
def test_a_corpus_is_the_same_however_it_was_saved(tmp_path, name, content):
    loaded = load_file(tmp_path, name, content)
    assert (loaded.of_items("identifier"), loaded.of_items("text")) == (["1", "2"], TEXTS)
    assert subjects(loaded) == [[A, B], [B]]


@pytest.mark.parametrize(
    "content", [VOCABULARY, "Ours\t\t\n" + VOCABULARY, "URI\tLabel\tNotation\n" + VOCABULARY + "<urn:old:1>\t\n"]
)
def test_a_tsv_vocabulary_is_a_scheme_named_after_its_file(tmp_path, content):
    loaded = load_file(tmp_path, "ours.tsv.gz", gzip.compress(content.encode()))
    (scheme,) = loaded.typed(SKOS.ConceptScheme)
    assert loaded.values(scheme, SKOS.prefLabel) == ["ours"]
    assert (loaded.typed(LG.Label), loaded.objects(B, SKOS.inScheme)) == ([A, B], [scheme])
    assert (loaded.values(A, SKOS.prefLabel), loaded.values(A, SKOS.notation)) == (["café"], ["64"])


def test_a_csv_vocabulary_has_labels_in_several_languages(tmp_path):
    loaded = load_file(tmp_path, "v.csv", f'uri,notation,label_en,label_fi\n{A[1:-1]},,"trees, tall",puut\n{B},,,\n')
    assert loaded.objects(A, SKOS.prefLabel) == ['"trees, tall"@en', '"puut"@fi']
    assert loaded.typed(LG.Label) == [A] and "deprecated" in loaded.warnings


def test_a_folder_corpus_takes_subjects_from_the_file_beside_each_text(tmp_path):
    files = {"a.txt": "One.", "a.tsv": f"{A}\tcafé\n{B}\ttrees\n", "b.txt": "Two.", "b.key": f"{B}\n"}
    loaded = Loaded(write(tmp_path, files | {"c.txt": "Three.", "c.key": "not for the library"}))
    assert subjects(loaded) == [[A, B], [B], []]
    assert not loaded.typed(SKOS.ConceptScheme) and not loaded.refused
    assert "c.key" in loaded.warnings and "not for the library" not in str(loaded.triples)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("t.tsv", "name\tage\nAda\t36\n", "Annif's formats"),
        ("t.tsv", "name\thomepage\nAda\thttp://example.org/\n", "Annif's formats"),
        ("t.tsv", f"{A}\t{B}\n{A}\ttrees\n", "Line 2"),
        ("t.tsv", f"Lava\t{A}\n\nIce\tglaciers\n", 'Line 3 has "glaciers"'),
        ("t.csv", f"uri,label_en\n{A},trees, tall\n", "Line 2 has more cells"),
        ("t.csv", f"uri,label_elvish\n{A},trees\n", "label_elvish"),
        ("t.csv", f'text,subject_uris\n"Lava,{A}\nIce,{B}\n', "Line 2 is not valid CSV"),
        ("t.csv", f"text,text,subject_uris\na,b,{A}\n", "two columns"),
        ("t.tsv", "text\tsubject_uris\n", "No row"),
        ("t.tsv", "", "empty"),
    ],
)
def test_other_tables_are_refused_with_the_cause(tmp_path, name, content, cause):
    assert cause in load_file(tmp_path, name, content).refused[name]


@settings(max_examples=60)
@given(st.lists(st.lists(st.text('a",\n ', max_size=6).map("x{}".format), min_size=1, max_size=3), max_size=4))
def test_rows_that_a_spreadsheet_quoted_come_back(rows):
    written = io.StringIO()
    csv.writer(written, "excel-tab", lineterminator="\n").writerows(rows)
    assert [row.cells for row in rows_of(written.getvalue(), "\t")] == rows
