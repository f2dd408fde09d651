import json
from collections import Counter

import pyshacl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import SH, Graph, URIRef

from loregraph import Library
from loregraph.errors import UsageError
from loregraph.operations.validating.reports import Report
from loregraph.operations.validating.shapes import read_shapes
from loregraph.operations.validating.stand_ins import use_stand_ins
from loregraph.store.rdflib_view import graph_of
from loregraph.store.terms import LG, RDF, SCHEMA, literal, to_ntriples
from oai_server import Repository
from support import ROOT, run_cli, write_jsonl

PREFIXES = """
@prefix : <urn:x:> . @prefix s: <https://schema.org/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix lg: <https://w3id.org/loregraph/ontology#> . @prefix sh: <http://www.w3.org/ns/shacl#> .
"""
DATA = """
:good a lg:Item; s:identifier "good"; s:name "Acids"; s:description "On acids."; s:inLanguage "en"; s:about :a;
    s:license <https://example.org/licence>; s:datePublished "2020-05" .
:bare a lg:Item; s:identifier "bare"; s:text "Only a text." .
:poor a lg:Item; s:identifier "poor"; s:name "Slide 1"; s:description "D."; s:inLanguage "12"; s:about :nameless;
    s:license "Ask us"; s:dateCreated "last spring"; lg:inferred s:description .
:a a skos:Concept; skos:prefLabel "A"@en, "Aa"@en; skos:broader :b; skos:related :c .
:b skos:prefLabel "B"@en; skos:altLabel "B"@en; skos:broader :c .
:c skos:prefLabel "C"@en; skos:exactMatch :z; skos:broadMatch :z .
:d skos:prefLabel "D"@en; skos:broader :e . :e skos:prefLabel "E"@en; skos:broader :d .
"""


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("validation")
    (folder / "data.ttl").write_text(PREFIXES + DATA)
    library = Library(folder / "library")
    library.add(folder / "data.ttl")
    library.add(write_jsonl(folder / "secret.jsonl", [{"id": "secret", "text": "Hidden."}]), private=True)
    return library


def validated(library, folder, shapes):
    (folder / "shapes.ttl").write_text(PREFIXES + shapes)
    return library.validate(folder / "shapes.ttl")


def cases(validation):
    return {problem.message: [case.id for case in problem.cases] for problem in validation.problems}


def results(report):
    keys = (SH.focusNode, SH.sourceShape, SH.sourceConstraintComponent, SH.resultSeverity, SH.value, SH.resultMessage)
    return Counter(tuple(report.value(result, key) for key in keys) for result in report.objects(None, SH.result))


def test_the_bundled_shapes_find_each_fault_and_no_private_item(library):
    found = library.validate()
    assert cases(found) == {
        "The item has no title.": ["bare"],
        "The item has no language.": ["bare"],
        "The item has no description.": ["bare"],
        "The item has no licence.": ["bare"],
        "The item has no date.": ["bare"],
        "The item was given no subject.": ["bare"],
        "The title is only a placeholder.": ["poor"],
        "The language is not a code such as en or pt-BR.": ["poor"],
        "The licence is free text, not a licence's web address.": ["poor"],
        "The date of creation is not a date such as 2024, 2024-05 or 2024-05-31.": ["poor"],
        "The description was inferred: the source states none.": ["poor"],
        "The concept has no preferred label. If it is a subject, add its vocabulary.": ["urn:x:nameless"],
        "The concept has several preferred labels in one language.": ["Aa"],
        "The concept is related to one that is above or below it.": ["Aa"],
        "An alternative label is also the preferred one.": ["B"],
        "An exact match is also a broad, narrow or related match.": ["C"],
        "The concept is in a cycle of broader concepts.": ["D", "E"],
    }
    report = Graph().parse(data=found.as_turtle())
    assert set(Counter(report.subjects(SH.alternativePath)).values()) == {1}
    assert (found.conforms, found.violations, found.problems[0].severity) == (False, 6, "violation")


VALUES = [
    *((SCHEMA.name, literal(text)) for text in ("Acids", "Untitled")),
    *((SCHEMA.inLanguage, literal(text)) for text in ("en", "English!")),
    *((date, literal(text)) for date in (SCHEMA.datePublished, SCHEMA.dateCreated) for text in ("2020", "soon")),
    (LG.inferred, SCHEMA.name),
    (SCHEMA.license, literal("Ask us")),
]


@settings(max_examples=15)
@given(st.lists(st.sets(st.sampled_from(VALUES), max_size=4), max_size=8))
def test_stand_ins_give_the_report_of_plain_pyshacl(items):
    triples = [(f"<urn:x:{n}>", p, o) for n, said in enumerate(items) for p, o in [(RDF.type, LG.Item), *said]]

    def match(pattern):
        return [triple for triple in triples if all(a in (None, b) for a, b in zip(pattern, triple, strict=True))]

    file = ROOT / "ontology" / "shapes.ttl"
    shapes = read_shapes(file)
    stood_for = use_stand_ins(shapes, match)
    ours = Report(pyshacl.validate(graph_of(match), shacl_graph=shapes)[1], shapes, stood_for).as_turtle()
    plain = pyshacl.validate(Graph().parse(data=to_ntriples(triples), format="nt"), shacl_graph=Graph().parse(file))
    assert results(Graph().parse(data=ours)) == results(plain[1])


def test_own_shapes_with_sparql_and_without_messages(library, tmp_path):
    found = validated(
        library,
        tmp_path,
        """:S sh:targetClass lg:Item; sh:property [ sh:path <http://schema.org/author>; sh:minCount 1 ];
           sh:sparql [ sh:message "Short."; sh:select
               "SELECT $this { $this <https://schema.org/description> ?d FILTER(STRLEN(?d) < 5) }" ] .""",
    )
    assert cases(found) == {
        "schema:author has too few values: it needs at least 1.": ["bare", "good", "poor"],
        "Short.": ["poor"],
    }
    report = Graph().parse(data=found.as_turtle())
    assert Counter(report.objects(None, SH.focusNode))[URIRef("urn:x:poor")] == 2


def test_shapes_reach_no_server(library, tmp_path):
    server = Repository()
    url = f"<{server.url}?verb=Identify>"
    for query in (
        f"{{ SERVICE{url} {{ $this ?p ?o }} }}",
        f"{{ \\\\u0053ERVICE {url} {{ ?s ?p ?o }} }}",
        f"FROM {url} {{}}",
    ):
        with pytest.raises(UsageError, match="SERVICE"):
            validated(library, tmp_path, f':S sh:targetNode :good; sh:sparql [ sh:select "SELECT $this {query}" ] .')
    found = validated(
        library,
        tmp_path,
        f""":S sh:targetNode :good; <http://www.w3.org/2002/07/owl#imports> {url};
            sh:js [ sh:jsFunctionName "f"; sh:jsLibrary [ sh:jsLibraryURL "{server.url}" ] ] .""",
    )
    server.close()
    assert found.conforms and len(found.notes) == 2
    assert not server.logins


@pytest.mark.parametrize(
    ("shapes", "cause"),
    [
        ("not turtle", "not valid Turtle"),
        (":a :b :c .", "check nothing"),
        (':S sh:targetClass lg:Item; sh:property [ sh:path s:name; sh:minCount "x" ] .', "cannot be used"),
        (':S sh:targetClass lg:Item; sh:property [ sh:path s:name; sh:pattern "(" ] .', "cannot be used"),
    ],
)
def test_faulty_shapes_are_named(library, tmp_path, shapes, cause):
    with pytest.raises(UsageError, match=cause):
        validated(library, tmp_path, shapes)


def test_only_violations_fail_the_command(library, tmp_path):
    done = run_cli("validate", library=library.path)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Warning (1): The title is only a placeholder.\n    poor: Slide 1\n" in done.stdout
    shape = ":S sh:targetClass lg:Item; sh:property [ sh:path s:name; sh:minCount 1; sh:severity sh:Warning ] ."
    (tmp_path / "mild.ttl").write_text(PREFIXES + shape)
    done = run_cli("validate", "--shapes", tmp_path / "mild.ttl", "--format", "json", library=library.path)
    assert done.returncode == 0
    assert json.loads(done.stdout)["problems"][0]["cases"] == [{"iri": "urn:x:bare", "id": "bare", "value": None}]
