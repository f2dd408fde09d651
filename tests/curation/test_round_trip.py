import pytest
from rdflib import RDFS, SKOS, Graph

from curation.kitchen import DOUGH, EX, LG, copy_of, having, kitchen
from java import edit_with_owl_api
from loregraph import Library
from support import run_cli


def rule(name, term, label, *more):
    """In OWL's functional syntax."""
    return f"""DLSafeRule(Annotation(rdfs:label "{name}")
        Body(ObjectPropertyAtom(lg:hasTerm Variable(var:x) {term}) {" ".join(more)})
        Head(ObjectPropertyAtom(lg:isClassified Variable(var:x) {label})))"""


def exported(library, folder, **options):
    library.export_to(folder / "library.owl", "owl", **options)
    return folder / "library.owl"


def parents(library, label):
    return set(library.graph.objects(label, SKOS.broader))


def states(library):
    return {rule.name: rule.enabled for rule in library.rules() if rule.kind == "written"}


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """A library, and its export after many changes, saved in both syntaxes."""
    folder = tmp_path_factory.mktemp("edited")
    library = kitchen(folder)
    words = {"changed": "dough", "deleted": "sock", "unticked": "gravity", "ticked": "money", "spoiled": "light"}
    for name, word in words.items():
        library.add_rule(f'hasTerm(?i, "{word}") -> isClassified(?i, "Soups")', name)
    library.disable_rule("ticked")
    edit_with_owl_api(
        exported(library, folder),
        ("add", 'ClassAssertion(lg:Term :t1) AnnotationAssertion(rdfs:label :t1 "black hole")'),
        ("add", rule("S1", ":t1", ":astronomy") + rule("S2", "term:dough", ":no-such-label")),
        *(("delete", name) for name in ("changed", "deleted", "spoiled")),
        ("add", rule("changed", "term:dough", ":baking")),
        ("add", rule("spoiled", "term:light", ":soups", "SameIndividualAtom(Variable(var:x) :food)")),
        ("disable", "unticked"),
        ("enable", "ticked"),
        ("remove", "ObjectPropertyAssertion(skos:broader :baking :food)"),
        ("add", "ObjectPropertyAssertion(skos:broader :baking :science)"),
        ("add", "ObjectPropertyAssertion(skos:broader :food :soups)"),
        ("remove", 'AnnotationAssertion(rdfs:label :food "Food"@en)'),
        ("add", 'AnnotationAssertion(rdfs:label :food "Meals"@en) SubClassOf(:Cake lg:Item)'),
        ("rdfxml", folder / "saved.owl"),
        ("turtle", folder / "turtle.owl"),
    )
    return library, folder


@pytest.mark.parametrize("name", ["saved.owl", "turtle.owl"])
def test_what_was_changed_comes_back_as_edits(edited, tmp_path, name):
    library = copy_of(edited[0], tmp_path)
    report = library.add(edited[1] / name)
    assert (report.sources, report.refused, len(library.status().sources)) == ([], [], 2)
    assert states(library) == {"S1": True, "changed": True, "unticked": False, "ticked": True, "spoiled": True}
    assert having(library, "astronomy") == {"holes"}
    assert having(library, "soups") == {"money", "holes"}
    assert having(library, "science") == {"holes", "loaf", "pizza", "money"}
    assert (parents(library, EX.baking), parents(library, EX.food)) == ({EX.science}, set())
    assert set(map(str, library.graph.objects(EX.food, SKOS.prefLabel))) == {"Meals", "Essen"}
    assert len(report.notes) == 8
    left = " ".join(warning.cause for warning in report.warnings)
    assert all(word in left for word in ("no-such-label", "spoiled", "Cake", "skos:broader “Soups”"))

    commits = len(library.log())
    again = library.add(edited[1] / name)
    assert (len(library.log()), again.warnings) == (commits, report.warnings)
    library.undo()
    assert states(library) == states(edited[0])


def test_later_changes_in_the_library_stand(edited, tmp_path):
    library = copy_of(edited[0], tmp_path)
    library.add_rule('hasTerm(?i, "yeast") -> isClassified(?i, "Science")', "later")
    library.disable_rule("spoiled")
    library.update(f"DELETE DATA {{ <{EX.bread}> skos:broader <{EX.baking}> }}")
    done = run_cli("add", edited[1] / "saved.owl", library=library.path)
    assert done.returncode == 0
    assert "“Baking” is now under “Science”" in done.stdout + done.stderr
    assert (states(library)["later"], states(library)["spoiled"], parents(library, EX.bread)) == (True, False, set())
    assert library.log()[0].summary == "add edits from saved.owl"


def test_a_restored_library_knows_the_export_and_another_does_not(edited, tmp_path):
    edited[0].export_to(tmp_path / "backup.nq", "nq")
    restored, other = Library(tmp_path / "restored"), kitchen(tmp_path)
    restored.add(tmp_path / "backup.nq")
    saved = edited[1] / "saved.owl"
    assert "always public" in restored.add(saved, private=True).refused[0].cause
    restored.add(saved)
    assert "S1" in states(restored)
    assert "another library" in other.add(saved).refused[0].cause
    assert len(other.log()) == 1
    assert other.add(saved, name="theirs").sources[0].action == "added"


def test_the_same_file_can_be_edited_and_added_again(library, tmp_path):
    library.add_rule(DOUGH, "doughy")
    file = exported(library, tmp_path)
    moved = "ObjectPropertyAssertion(skos:broader :soups :science)"
    second = tmp_path / "second.owl"
    first_steps = ("add", rule("S1", "term:dough", ":soups") + moved), ("disable", "doughy"), ("rdfxml", file)
    second_steps = ("delete", "S1"), ("add", rule("S1", "term:dough", ":bread")), ("enable", "doughy")
    edit_with_owl_api(file, *first_steps, *second_steps, ("remove", moved), ("rdfxml", second))
    library.add(file)
    assert (having(library, "science"), states(library)) == ({"loaf", "pizza", "money"}, {"doughy": False, "S1": True})
    library.add(second.replace(file))
    assert (having(library, "soups"), having(library, "bread")) == (set(), {"loaf", "pizza", "money"})
    assert (parents(library, EX.soups), states(library)) == ({EX.food}, {"doughy": True, "S1": True})


@pytest.mark.parametrize("options", [{}, {"branch": "rock", "sample": 3, "inferences": False}])
def test_an_unchanged_file_changes_nothing(example_copy, tmp_path, options):
    files = [exported(example_copy, tmp_path, **options), tmp_path / "saved.owl", tmp_path / "saved.ttl"]
    edit_with_owl_api(files[0], ("rdfxml", files[1]), ("turtle", files[2]))
    report = example_copy.add(*files)
    assert (report.warnings, report.refused, len(example_copy.log())) == ([], [], 1)
    assert report.notes == [f"{file.name} has no new change to take." for file in files]


def test_a_class_moved_and_a_learned_rule_deleted_survive_a_build(example_copy, tmp_path):
    file = exported(example_copy, tmp_path, branch="rock")
    graph = Graph().parse(file, format="xml")
    classes = {str(graph.value(class_, RDFS.label)): class_ for class_ in graph.subjects(RDFS.seeAlso)}
    child, old, new = (classes[name] for name in ("sandstone", "sedimentary rock", "igneous rock"))
    sandstone, igneous = graph.value(child, RDFS.seeAlso), graph.value(new, RDFS.seeAlso)
    (named,) = (rule.name for rule in example_copy.rules("igneous rock") if rule.kind == "name")
    moved = ("remove", f"SubClassOf(<{child}> <{old}>)"), ("add", f"SubClassOf(<{child}> <{new}>)")
    edit_with_owl_api(file, *moved, ("delete", named), ("rdfxml", file))
    assert example_copy.add(file).warnings == []
    assert "taxonomy" in example_copy.build().fitted
    assert parents(example_copy, sandstone) == set(example_copy.graph.objects(sandstone, LG.kindOf)) == {igneous}
    assert [rule.name for rule in example_copy.rules() if not rule.enabled] == [named]
