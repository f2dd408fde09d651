import shutil

import pytest
from rdflib import OWL, RDF, RDFS, Graph, Namespace, URIRef

from java import classified_by_hermit, read_by_owl_api, require_java
from loregraph import Library
from support import EXAMPLES, ROOT, run_cli, write_jsonl

LG = Namespace("https://w3id.org/loregraph/ontology#")
SCHEMA = Namespace("https://schema.org/")
AWKWARD = 'Ünï <b>&amp; "x" ]]> C:\\new\\u0041 日本 😀'
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/v?a=1&b=2#> .
:rocks skos:prefLabel "Rocks"@en ; skos:broader :earth ; :made "2020-01-01"^^<http://www.w3.org/2001/XMLSchema#date> .
:earth skos:prefLabel "Earth"@en ; skos:related :rocks ; :note [ :by "someone" ] ; skos:notation "007" .
"""


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Two subjects, with a user's vocabulary, given subjects and awkward text."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "vocabulary.ttl").write_text(VOCABULARY)
    subjects = ["http://example.org/v?a=1&b=2#rocks", "Field & lab"]
    rows = [{"id": f"é {n}", "title": AWKWARD, "text": "Basalt is a lava.", "subjects": subjects} for n in range(3)]
    library = Library(folder / "library")
    repository = EXAMPLES / "repository"
    tagged = write_jsonl(folder / "tagged.jsonl", rows)
    library.build(repository / "economics", repository / "music", folder / "vocabulary.ttl", tagged)
    return library


def exported(library, folder, **options):
    library.export_to(folder / "library.owl", "owl", **options)
    return folder / "library.owl"


def test_hermit_derives_exactly_our_classifications(small, tmp_path):
    owl_file = exported(small, tmp_path, inferences=False)
    assert (None, LG.isClassified, None) not in Graph().parse(owl_file, format="xml")
    ours = {(str(item), str(label)) for item, label in small.graph.subject_objects(LG.isClassified)}
    assert {rule.kind for rule in small.rules()} >= {"standing", "name", "alpha"}
    assert len(ours) > 200
    assert classified_by_hermit(owl_file) == ours


def test_verify_reports_agreement_and_differences(small, tmp_path):
    require_java()
    library = Library(shutil.copytree(small.path, tmp_path / "copy", ignore=shutil.ignore_patterns("cache")))
    item, label = next(iter(sorted(library.graph.subject_objects(LG.inTopic))))
    assert "HermiT agrees" in run_cli("verify", library=library.path).stdout
    # OWL cannot say that a conclusion is withheld, so HermiT still draws it.
    library.update(f"DELETE DATA {{ <{item}> lg:isClassified <{label}> }}")
    found = library.verify()
    assert (found.consistent, found.only_ours) == (True, [])
    assert (str(item), str(label)) in found.only_theirs
    library.update(f"INSERT DATA {{ <{item}> a lg:Term }}")
    assert not library.verify().consistent


def test_protege_reads_it_as_owl_2_dl(small, tmp_path):
    report = read_by_owl_api(exported(small, tmp_path))
    assert report == {"rules": [str(len(small.rules()))], "violation": [], "unparsed": []}


def test_the_core_ontology_is_owl_2_dl_and_documented():
    core = ROOT / "ontology/core.ttl"
    graph = Graph().parse(core)
    for term in {subject for subject in graph.subjects() if isinstance(subject, URIRef)}:
        assert graph.value(term, RDFS.label), term
        assert graph.value(term, RDFS.comment), term
    assert (LG.Item, OWL.disjointWith, LG.Term) in graph
    assert read_by_owl_api(core) == {"rules": ["0"], "violation": [], "unparsed": []}


def test_the_ontology_declares_all_that_a_library_uses(example_library):
    core, graph = Graph().parse(ROOT / "ontology/core.ttl"), example_library.graph
    used = {*graph.predicates(), *graph.objects(None, RDF.type)}
    built_in = (str(RDF), str(RDFS), str(OWL), "http://www.w3.org/2003/11/swrl#")
    assert {term for term in used if not str(term).startswith(built_in)} <= set(core.subjects())


def test_items_keep_their_titles_but_not_their_texts(small, tmp_path):
    graph = Graph().parse(exported(small, tmp_path), format="xml")
    assert len(set(graph.subjects(RDF.type, LG.Item))) == 27
    assert list(map(str, graph.objects(None, SCHEMA.name))).count(AWKWARD) == 3
    assert (None, SCHEMA.text, None) not in graph
    assert (None, OWL.imports, None) not in graph


def test_the_class_tree_shows_is_a_links(example_library, tmp_path):
    graph = Graph().parse(exported(example_library, tmp_path), format="xml")
    named = {(str(graph.value(a, RDFS.label)), str(graph.value(b, RDFS.label))) for a, b in graph[: RDFS.subClassOf]}
    assert {("igneous rock", "rock"), ("sandstone", "sedimentary rock")} <= named
    assert not {"physical entity", "whole", "psychological feature"} & {parent for _, parent in named}
