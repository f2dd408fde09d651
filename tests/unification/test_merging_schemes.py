import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import RDF, SKOS, Literal, URIRef

from loregraph import Library
from loregraph.errors import UsageError
from support import run_cli, write_jsonl
from unification.vocabularies import address, closure, edges, exported, key_of, library_of, write_vocabulary

IS_CLASSIFIED = "https://w3id.org/loregraph/ontology#isClassified"
WORDS = ["zinc", "violin", "harbour", "algebra", "tulip", "glacier", "senate"]
TEXTS = {
    "a/dogs": "The puppy barks and wags its tail at the kennel",
    "a/poodles": "A curly coat is clipped and groomed for the show ring",
    "b/railways": "The locomotive pulls wagons along the track to the station",
}


@pytest.fixture
def trained(tmp_path):
    a = write_vocabulary(tmp_path, "a", ["animals", "dogs | hounds < animals", "poodles < dogs", "fungi"])
    b = write_vocabulary(tmp_path, "b", ["animal", "mammal < animal", "dog < mammal", "railways"])
    rows = [
        {"id": f"{tag}{at}", "text": f"{text}, {word} {at}.", "subjects": [address(*tag.split("/"))]}
        for tag, text in TEXTS.items()
        for at, word in enumerate(WORDS * 2)
    ]
    library = Library(tmp_path / "library")
    library.build(a, b, write_jsonl(tmp_path / "items.jsonl", rows), only=["classify", "rules"])
    return library


def labels_of(library, item):
    rows = library.graph.query(f'SELECT ?l {{ ?i <https://schema.org/identifier> "{item}" ; <{IS_CLASSIFIED}> ?l }}')
    return {key_of(row[0]) for row in rows if "example.org" in row[0]}


def test_a_merge_takes_effect_at_once_survives_a_build_and_can_be_undone(trained):
    before = set(exported(trained))
    done = trained.merge_schemes("a", "b")
    assert ({m.source.label for m in done.merged}, done.moved) == ({"animals", "dogs"}, 2)
    for step in (lambda: None, lambda: trained.build(only=["rules"]), trained.build):
        step()
        assert {("mammal", "animal"), ("dog", "mammal"), ("poodles", "dog")} <= edges(trained)
        assert ("dog", "animal") not in edges(trained)
        assert "a" not in [scheme.id for scheme in trained.schemes()]
        assert trained.classify_text("A puppy barks in its kennel", scheme="b")[0].iri == address("b", "dog")
        assert trained.classify_text("A curly coat, clipped", scheme="b")[0].label == "poodles"
        assert labels_of(trained, "a/dogs0") == {"dog", "mammal", "animal"}
    graph = exported(trained)
    assert set(graph.objects(URIRef(address("b", "dog")), SKOS.altLabel)) == {
        Literal(n, "en") for n in ("dogs", "hounds")
    }
    assert (URIRef(address("a", "fungi")), SKOS.topConceptOf, URIRef("https://example.org/b")) in graph
    while not trained.undo().summary.startswith("merge"):
        pass
    assert set(exported(trained)) == before


def test_a_later_item_with_the_old_concept_gets_the_new(trained, tmp_path):
    trained.merge_schemes("a", "b")
    rows = [{"id": "by IRI", "text": "Late.", "subjects": [address("a", "dogs")]}]
    rows += [{"id": "by name", "text": "Later.", "subjects": ["hounds"]}]
    trained.build(write_jsonl(tmp_path / "later.jsonl", rows), only=["rules"])
    assert labels_of(trained, "by IRI") == labels_of(trained, "by name") == {"dog", "mammal", "animal"}
    assert [scheme.id for scheme in trained.schemes()] == ["b"]


def test_a_label_that_was_taken_from_an_item_stays_off(trained):
    trained.correct("a/dogs0", remove=["dogs"])
    trained.merge_schemes("a", "b")
    assert "dog" not in labels_of(trained, "a/dogs0")


def test_a_written_rule_concludes_the_counterpart(trained):
    trained.add_rule('hasTerm(?i, "locomotive") -> isClassified(?i, "dogs")')
    trained.merge_schemes("a", "b")
    assert labels_of(trained, "b/railways0") == {"railways", "dog", "mammal", "animal"}


def test_peoples_decisions_steer_the_merge(tmp_path):
    library = library_of(tmp_path, ["trains", "trams", "bats"], ["railways", "bats"])
    accept = [("trains", "railways"), ("trams", "broadMatch", "railways")]
    library.review_mappings("a", "b", accept=accept, reject=[("bats", "bats")])
    assert [m.source.label for m in library.merge_schemes("a", "b").merged] == ["trains"]
    assert edges(library) == {("trams", "railways")}
    assert not [p for p in exported(library).predicates() if p.endswith("Match")]


def test_a_dry_run_stores_nothing(tmp_path):
    library = library_of(tmp_path, ["dogs", "cats"], ["dog"])
    printed = run_cli("merge", "a", "b", "--dry-run", library=library.path).stdout
    assert "1 of its concepts would join their counterparts, and 1 be added" in printed
    assert len(library.log()) == 1


def test_subject_names_merge_into_a_vocabulary(tmp_path):
    library = Library(tmp_path / "library")
    items = write_jsonl(tmp_path / "items.jsonl", [{"id": "1", "text": "Woof.", "subjects": ["Dogs", "Fleas"]}])
    library.add(write_vocabulary(tmp_path, "b", ["dog"]), items)
    library.merge_schemes("subjects", "b")
    library.build(write_jsonl(tmp_path / "later.jsonl", [{"id": "2", "text": "Yap.", "subjects": ["Dogs", "Fleas"]}]))
    for item in "12":
        assert {(tag.label, tag.scheme) for tag in library.item(item).labels} == {("dog", "b"), ("Fleas", "b")}


def test_the_learned_taxonomy_is_copied_and_is_no_target(example_copy, tmp_path):
    example_copy.add(write_vocabulary(tmp_path, "b", ["magma", "railways"]))
    with pytest.raises(UsageError, match="anew"):
        example_copy.merge_schemes("b", "learned")
    done = example_copy.merge_schemes("learned", "b")
    example_copy.build()
    graph = exported(example_copy)
    members = set(graph.subjects(SKOS.inScheme, URIRef("https://example.org/b")))
    assert len(members) == 2 + done.moved > 10
    assert all(parent in members for member in members for parent in graph.objects(member, SKOS.broader))
    assert example_copy.gaps("b").total == 0


@st.composite
def forests(draw):
    words = draw(st.lists(st.sampled_from(WORDS), min_size=1, unique=True))
    return {word: draw(st.sampled_from([None, *words[:at]])) for at, word in enumerate(words)}


@settings(max_examples=30)
@given(forests(), forests())
def test_any_two_forests_merge_into_a_sound_hierarchy(tmp_path_factory, a, b):
    outlines = ([word + (f" < {parent}" if parent else "") for word, parent in at.items()] for at in (a, b))
    library = library_of(tmp_path_factory.mktemp("forests"), *outlines)
    done = library.merge_schemes("a", "b")
    graph = exported(library)
    concepts, links = set(graph.subjects(RDF.type, SKOS.Concept)), set(graph.subject_objects(SKOS.broader))
    above = closure(links)
    assert len({m.target.iri for m in done.merged}) == len(done.merged)
    assert len(concepts) == len(a) + len(b) - len(done.merged)
    assert all({child, parent} <= concepts and child not in above[child] for child, parent in links)
    assert not [edge for edge in links if edge[1] in closure(links - {edge})[edge[0]]]
    became = {m.source.iri: m.target.iri for m in done.merged}
    for scheme, forest in (("a", a), ("b", b)):
        for edge in (edge for edge in forest.items() if edge[1]):
            child, parent = (URIRef(became.get(address(scheme, at), address(scheme, at))) for at in edge)
            assert parent in above[child]
