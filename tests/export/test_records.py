import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from rdflib import SKOS, Graph, Literal, URIRef

from loregraph import Library
from loregraph.export.table import _line
from loregraph.ingest.source import read_source
from loregraph.store.items import read_items
from loregraph.store.terms import SCHEMA, value_of

SOURCE = """
@prefix : <https://example.org/> . @prefix s: <https://schema.org/> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix lg: <https://w3id.org/loregraph/ontology#> .
:science skos:prefLabel "Science"@en .
:acids skos:prefLabel "Acids"@en, "Säuren"@de; skos:broader :science .
:safety skos:prefLabel "Safety"@en; skos:broader :science .
:one a lg:Item; s:identifier "one"; s:name "Säuren & <Basen>"; s:inLanguage "de"; s:about :acids;
    s:description "Über \\"Säuren\\", kurz."; lg:inferred s:description; s:author "Doe, Jo", [ s:name "Li Wei" ];
    s:license <https://creativecommons.org/licenses/by/4.0/>; s:datePublished "2020-05-31"; s:url :page .
:two a lg:Item; s:identifier "two"; s:name "=1+1"; s:inLanguage "en"; s:text "First line.\\nSecond line." .
"""
ACIDS, SAFETY = "https://example.org/acids", "https://example.org/safety"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("records")
    (folder / "source.ttl").write_text(SOURCE, "utf-8")
    library = Library(folder / "library")
    library.add(folder / "source.ttl")
    library.add_rule(f'schema:inLanguage(?item, "de") -> lg:isClassified(?item, <{SAFETY}>)')
    return library


def exported(library, format):
    return b"".join(library.export(format))


def test_dublin_core(library):
    record = etree.fromstring(exported(library, "dc")).find(".//{*}record")

    def texts(name):
        return [element.text for element in record.iterfind(f".//{{*}}{name}")]

    assert texts("title") == ["Säuren & <Basen>"]
    assert texts("creator") == ["Doe, Jo", "Li Wei"]
    assert (texts("subject"), texts("given"), texts("assigned")) == (["Säuren", "Safety"], ["Säuren"], ["Safety"])
    assert (texts("inferred"), texts("date")) == (["description"], ["2020-05-31"])


def test_json_ld_is_read_by_another_parser(library):
    data = exported(library, "jsonld")
    first = json.loads(data)["@graph"][0]
    assert ([concept["id"] for concept in first["about"]], first["assigned"]) == ([ACIDS, SAFETY], [SAFETY])
    graph, one = Graph().parse(data=data, format="json-ld"), URIRef("https://example.org/one")
    assert graph.value(one, URIRef("https://w3id.org/loregraph/ontology#inferred")) == URIRef(
        "https://schema.org/description"
    )
    assert graph.value(one, URIRef("https://schema.org/license")) == URIRef(
        "https://creativecommons.org/licenses/by/4.0/"
    )
    assert (URIRef(ACIDS), SKOS.prefLabel, Literal("Säuren", "de")) in graph


def test_csv(library):
    data = exported(library, "csv")
    one, two = csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert data.startswith(b"\xef\xbb\xbf")
    assert (one["subjects"], one["assigned_labels"], one["assigned_iris"]) == ("Säuren", "Safety", SAFETY)
    assert (one["author"], one["inferred"]) == ("Doe, Jo||Li Wei", "description")
    assert (two["title"], two["text"]) == ("'=1+1", "First line.\nSecond line.")


@given(st.text(" \t\r\n=+-@\"',;a😀", max_size=5), st.sampled_from([1, 20_000]))
def test_no_cell_is_a_formula_or_too_long_for_excel(text, times):
    ((cell, last),) = csv.reader(io.StringIO(_line([text * times, "end"]).decode(), newline=""))
    assert last == "end" and not cell.lstrip().startswith(tuple("=+-@"))
    assert len(cell.encode("utf-16-le")) <= 2 * 32_767
    assert times > 1 or cell in (text, "'" + text)


@pytest.mark.parametrize(("format", "suffix"), [("dc", "xml"), ("jsonld", "jsonld"), ("csv", "csv")])
def test_each_loads_back(library, tmp_path, format, suffix):
    library.export_to(file := tmp_path / f"records.{suffix}", format)
    reading = read_source(file, "back")
    assert not reading.refused
    triples = reading.members[0].triples
    one, two = read_items(triples)
    assert (one.title, one.description, one.language) == ("Säuren & <Basen>", 'Über "Säuren", kurz.', "de")
    assert one.subjects and two.title.endswith("=1+1")
    said = {(p, value_of(o)) for s, p, o in triples if s == one.iri}
    assert said >= {
        (SCHEMA.license, "https://creativecommons.org/licenses/by/4.0/"),
        (SCHEMA.datePublished, "2020-05-31"),
        (SCHEMA.url, "https://example.org/page"),
    }
