import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Namespace, URIRef

from curation.kitchen import DOUGH, EX, SLANG, classified, copy_of, kitchen
from java import classified_by_hermit, edit_with_owl_api, read_by_owl_api, require_java
from loregraph import Library
from loregraph.errors import LoregraphError, UsageError
from loregraph.results import Verification
from support import EXAMPLES, ROOT, run_cli, write_jsonl

LG = Namespace("https://w3id.org/loregraph/ontology#")
SCHEMA = Namespace("https://schema.org/")
AWKWARD = 'Ünï <b>&amp; "x" ]]> C:\\new\\u0041 日本 😀'
ROCKS, EARTH = (f"http://example.org/v?a=1&b=2#{name}" for name in ("rocks", "earth"))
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
    subjects = [ROCKS, "Field & lab"]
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
    library = copy_of(small, tmp_path)
    item, label = next(iter(sorted(library.graph.subject_objects(LG.inTopic))))
    assert "HermiT agrees" in run_cli("verify", library=library.path).stdout
    # OWL cannot say that a conclusion is withheld. A removed label is allowed for, but not a removed link.
    library.update(f"DELETE DATA {{ <{item}> lg:isClassified <{label}> }}")
    library.update(f"DELETE WHERE {{ <{ROCKS}> skos:broader ?up }}")
    library.update(f"INSERT DATA {{ <{ROCKS}> lg:kindOf <{EARTH}> }}")
    found = library.verify()
    assert (found.consistent, found.only_ours) == (True, [])
    assert [label for _, label in found.only_theirs] == [EARTH] * 3
    library.update(f"INSERT DATA {{ <{item}> a lg:Term }}")
    assert not library.verify().consistent


def test_protege_reads_it_as_owl_2_dl(small, tmp_path):
    report = read_by_owl_api(exported(small, tmp_path))
    assert report == {"rules": [str(sum(bool(rule.swrl) for rule in small.rules()))], "violation": [], "unparsed": []}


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


ONTOLOGY = """
@prefix : <http://example.org/> . @prefix lg: <https://w3id.org/loregraph/ontology#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> .
:Recipe a owl:Class ; rdfs:label "recipe" ; rdfs:subClassOf :Instruction . :Instruction a owl:Class .
[ a owl:Restriction ; owl:onProperty lg:isClassified ; owl:hasValue :bread ] rdfs:subClassOf :Recipe .
:needs a owl:ObjectProperty, owl:TransitiveProperty ; owl:inverseOf :neededBy . :neededBy a owl:ObjectProperty .
:bread :needs :oven . :oven :needs :astronomy . :oven :part [ :needs :soups ] .
:i a swrl:Variable . :l a swrl:Variable .
[] a swrl:Imp ;
   swrl:body ( [ a swrl:ClassAtom ; swrl:classPredicate :Instruction ; swrl:argument1 :i ]
               [ a swrl:IndividualPropertyAtom ; swrl:propertyPredicate :neededBy ;
                 swrl:argument1 :astronomy ; swrl:argument2 :bread ] ) ;
   swrl:head ( [ a swrl:IndividualPropertyAtom ; swrl:propertyPredicate lg:isClassified ;
                 swrl:argument1 :i ; swrl:argument2 :science ] ) .
"""
TITLED = 'name(?i, ?t) ^ swrlb:startsWith(?t, "Piz") -> isClassified(?i, "Soups")'


@pytest.fixture
def curated(tmp_path):
    """With people's rules, a veto, weighted rules, disabled rules of both kinds, and an added ontology."""
    library = kitchen(tmp_path)
    (tmp_path / "ontology.ttl").write_text(ONTOLOGY)
    library.add(tmp_path / "ontology.ttl")
    for name, label in (("kept", EX.soups), ("muted", EX.astronomy)):
        library.update(f"""INSERT DATA {{ <{library.item("sock").iri}> lg:suggested <{label}> .
            rule:{name} a lg:WeightedRule ; lg:concludes <{label}> ; lg:weights "0.8 sock" }}""")
    library.add_rule('hasTerm(?i, "gravity") -> isClassified(?i, "Bread")', "off")
    library.add_rule(TITLED, "titled")
    for name in ("muted", "off", "titled"):
        library.disable_rule(name)
    library.add_rule(DOUGH)
    library.add_rule(SLANG)
    return library


def test_hermit_agrees_on_a_curated_library_apart_from_vetoes(curated, tmp_path):
    expected = {"loaf": "bread baking food science", "pizza": "baking food", "sock": "soups food"}
    ours = {(item, label) for item, labels in expected.items() for label in labels.split()}
    assert classified(curated) == ours
    theirs = classified_by_hermit(exported(curated, tmp_path, inferences=False))
    vetoed = {("money", "baking"), ("money", "food")}
    assert {(item.split("/")[-1], label.split("/")[-1]) for item, label in theirs} == ours | vetoed
    assert curated.verify() == Verification(True, len(ours), [], [])


def test_a_curated_library_is_owl_2_dl_and_comes_back_unchanged(curated, tmp_path):
    curated.enable_rule("titled")
    curated.add_rule('isClassified(?i, ?l) ^ prefLabel(?l, "Essen"@de) -> isClassified(?i, "Soups")', "by-name")
    owl_file = exported(curated, tmp_path)
    report, graph = read_by_owl_api(owl_file), Graph().parse(owl_file, format="xml")
    assert (report["violation"], report["unparsed"]) == ([], [])
    assert (EX.Recipe, RDFS.subClassOf, EX.Instruction) in graph
    assert list(graph.subjects(LG.weights)) == [EX.soups]
    assert any("by-name is left out" in comment for comment in graph.objects(None, RDFS.comment))
    with pytest.raises(LoregraphError, match="built-ins, as these rules do: titled"):
        curated.verify()
    commits = len(curated.log())
    edit_with_owl_api(owl_file, ("rdfxml", owl_file), ("turtle", tmp_path / "saved.ttl"))
    assert (curated.add(owl_file, tmp_path / "saved.ttl").warnings, len(curated.log())) == ([], commits)


def test_a_branch_has_its_labels_the_path_above_and_their_items(curated, tmp_path):
    done = run_cli("export", "--format", "owl", "--branch", "Baking", library=curated.path)
    graph = Graph().parse(data=done.stdout, format="xml")
    assert set(graph[: SKOS.broader]) == {(EX.bread, EX.baking), (EX.baking, EX.food)}
    assert set(map(str, graph.objects(None, SCHEMA.identifier))) == {"loaf", "pizza", "money"}
    assert (EX.soups, None, None) not in graph
    with pytest.raises(UsageError, match="Only an owl export"):
        curated.export("ttl", sample=3)


@pytest.mark.parametrize("part", [{"branch": "rock"}, {"sample": 4}])
def test_a_part_is_small_and_enough_for_hermit(example_library, tmp_path, part):
    owl_file = exported(example_library, tmp_path, inferences=False, **part)
    assert owl_file.read_bytes() == b"".join(example_library.export("owl", inferences=False, **part))
    graph, report = Graph().parse(owl_file, format="xml"), read_by_owl_api(owl_file)
    assert (report["violation"], report["unparsed"]) == ([], [])
    assert 10 < int(report["rules"][0]) < len(example_library.rules()) / 3
    items, labels = set(graph.subjects(RDF.type, LG.Item)), {x for edge in graph[: SKOS.broader] for x in edge}
    assert len(items) == part.get("sample", len(items))
    ours = {(str(i), str(to)) for i, to in example_library.graph[: LG.isClassified] if i in items and to in labels}
    assert len(ours) > 20
    assert {pair for pair in classified_by_hermit(owl_file) if URIRef(pair[1]) in labels} == ours


def test_a_learned_vocabulary_is_stated_with_its_induced_rules(tmp_path):
    texts = {EX.bread: "Knead the dough with yeast and flour.", EX.astronomy: "The telescope shows a comet in orbit."}
    rows = [
        {"id": f"{n}{to[-1]}", "text": f"{text} " * 4, "subjects": [to] * (n > 1)}
        for to, text in texts.items()
        for n in range(12)
    ]
    library = kitchen(tmp_path)
    library.build(write_jsonl(tmp_path / "tagged.jsonl", rows))
    assert {"weighted", "induced"} <= {rule.kind for rule in library.rules("Bread")}
    owl_file = exported(library, tmp_path)
    report, graph = read_by_owl_api(owl_file), Graph().parse(owl_file, format="xml")
    assert report == {"rules": [str(sum(bool(rule.swrl) for rule in library.rules()))], "violation": [], "unparsed": []}
    assert (None, LG.suggested, EX.bread) in graph
    found = library.verify()
    assert (found.consistent, found.only_ours, found.only_theirs) == (True, [], [])
