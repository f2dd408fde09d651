import gzip

import pytest
from pyoxigraph import RdfFormat

from ingest.loaded import load_file, write
from loregraph.ingest import parse_rdf
from loregraph.store.terms import GENID, LG, RDF, SCHEMA, SKOS

PREFIXES = f"@prefix : <http://x/> . @prefix s: <http://schema.org/> . @prefix skos: <{SKOS.base}> .\n"
XML = f'<r:RDF xmlns:r="{RDF.base}" xmlns="http://x/"><r:Description r:about="http://x/a"><p>{{}}</p></r:Description></r:RDF>'
TRIPLE = '<http://x/a> <http://x/p> "é"'


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.ttl", f'\ufeff{PREFIXES}:a :p "e\u0301\\u0003", "é" .'),
        ("a.owl", f'{PREFIXES}:a :p "é" .'),
        ("a.NT.gz", gzip.compress(f"{TRIPLE} .".encode(), mtime=0)),
        ("a.nq", f"{TRIPLE} <http://x/g> .\n{TRIPLE} <http://x/h> ."),
        ("a.n3", f'{PREFIXES}:a :p "é" .'),
        ("a.skos", f"# <b class>\n{TRIPLE} <http://x/g> ."),
        ("a.nt", f'{PREFIXES}:g {{ :a :p "é" }}'),
        ("a.rdfs", XML.format("é")),
        ("a.ttl", XML.format("é")),
        ("a.owl", '[{"@id": "http://x/a", "http://x/p": "é"}]'),
        ("a.trig", f"<http://x/g> {{ {TRIPLE} }}"),
        ("a.rdf", XML.format("é").encode("utf-16")),
        ("a.owl", ('<?xml version="1.0" encoding="ISO-8859-1"?>' + XML.format("é")).encode("latin-1")),
        ("a.rdf", '<!DOCTYPE r:RDF [<!ENTITY e "é">]>' + XML.format("&e;")),
        ("a.jsonld", '{"@context": {"@vocab": "http://x/"}, "@id": "http://x/a", "p": "é"}'),
    ],
)
def test_every_syntax_gives_the_same_triple(tmp_path, name, content):
    assert load_file(tmp_path, name, content).triples == [("<http://x/a>", "<http://x/p>", '"é"')]


def test_blank_nodes_and_relative_iris_depend_only_on_the_scope():
    data = b"<#a> <http://x/p> [ <http://x/p> _:b ], _:b ."
    triples = parse_rdf(data, RdfFormat.TURTLE, "src/my file.ttl")
    assert triples == parse_rdf(data, RdfFormat.TURTLE, "src/my file.ttl")
    assert triples[-1][0] == "<https://w3id.org/loregraph/id/file/src/my%20file.ttl#a>"
    skolems = {term for triple in triples for term in triple if GENID.holds(term)}
    assert len(skolems) == 2
    assert not skolems & {term for triple in parse_rdf(data, RdfFormat.TURTLE, "other") for term in triple}


def test_works_become_items(tmp_path):
    turtle = """:a a s:Book ; s:name "A" ; s:about "Acids", :c ; s:inLanguage "eng" .
        :b a s:LearningResource ; s:description "B" ; s:identifier "b-1" .
        :bare a s:Article . :person a s:Person ; s:name "P" ."""
    loaded = load_file(tmp_path, "a.ttl", PREFIXES + turtle)
    assert loaded.of_items("identifier") == ["http://x/a", "b-1"]
    assert loaded.of_items("inLanguage") == ["en", None]
    assert loaded.values("<http://x/a>", SCHEMA.about) == ["https://w3id.org/loregraph/id/subject/acids", "http://x/c"]
    assert loaded.objects("<http://x/c>", RDF.type) == [SKOS.Concept]


@pytest.mark.parametrize(
    ("schemes", "of_a", "of_b"),
    [
        ("", "https://w3id.org/loregraph/id/scheme/birds", "https://w3id.org/loregraph/id/scheme/birds"),
        (":s skos:hasTopConcept :a .", "http://x/s", "http://x/s"),
        (
            ":a skos:topConceptOf :s . :t a skos:ConceptScheme .",
            "http://x/s",
            "https://w3id.org/loregraph/id/scheme/birds",
        ),
    ],
)
def test_concepts_become_labels_in_a_scheme(tmp_path, schemes, of_a, of_b):
    loaded = load_file(tmp_path, "birds.ttl", f"{PREFIXES}:a skos:narrower :b . {schemes}")
    assert loaded.typed(LG.Label) == loaded.typed(LG.Term) == ["<http://x/a>", "<http://x/b>"]
    assert loaded.values("<http://x/b>", SKOS.broader) == ["http://x/a"]
    assert [loaded.values(label, SKOS.inScheme) for label in loaded.typed(LG.Label)] == [[of_a], [of_b]]
    assert f"<{of_b}>" in loaded.typed(SKOS.ConceptScheme)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ttl", PREFIXES + ":a :p .", "line 2"),
        ("a.ttl", PREFIXES + ":a :p <<( :a :p :b )>> .", "triple terms"),
        ("a.ttl", PREFIXES + ":a :p " + "<<( :a :p " * 50_000 + "1" + " )>>" * 50_000 + " .", "triple terms"),
        ("a.owl", "Prefix(:=<http://x/>)\nOntology(<http://x/>)", "functional syntax"),
        ("a.owl", "Prefix: : <http://x/>\nClass: A", "Manchester"),
        ("a.owl", '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><Declaration/></Ontology>', "OWL/XML"),
        ("a.owl", "format-version: 1.2\n\n[Term]\nid: X:1", "OBO"),
        ("a.n3", PREFIXES + "{ ?x :p :b } => { ?x :p :c } . ?x :p :d .", "variables"),
        ("a.rdf", XML[:-8], "line 1"),
        ("a.jsonld", '{"@context": "https://context.invalid/", "name": "A"}', "nothing is fetched"),
        ("a.jsonld", '{"name": "A"}', "@context"),
        ("a.jsonld", '{"a:p":' * 5000 + "1" + "}" * 5000, "nested"),
        ("a.jsonld", '{"a:p":' * 200 + "1" + "}" * 200, "nested"),
        ("a.ttl.gz", "plain", "gzip"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals(tmp_path, name, content, cause):
    assert cause in load_file(tmp_path, name, content).refused[name]


def test_external_entities_are_not_loaded(tmp_path):
    other = write(tmp_path, {"other.txt": "private"}) / "other.txt"
    loaded = load_file(
        tmp_path, "a.rdf", f'<!DOCTYPE r:RDF [<!ENTITY e SYSTEM "{other.as_uri()}">]>' + XML.format("&e;")
    )
    assert "Entity 'e'" in loaded.refused["a.rdf"]


def test_n3_formulas_are_not_asserted(tmp_path):
    loaded = load_file(tmp_path, "a.n3", PREFIXES + ":a :denies " + "{ :b :p " * 20_000 + ":c" + " }" * 20_000 + " .")
    assert [triple[1] for triple in loaded.triples] == ["<http://x/denies>"]
