"""Learning a user's vocabulary: from tags, and from names alone."""

import gzip
import json
import random
import shutil

import pytest
from rdflib import Namespace, URIRef

from loregraph import Library
from support import EXAMPLES, SHARED_DATA, require, write_jsonl

LG = Namespace("https://w3id.org/loregraph/ontology#")
FIELDS = {
    "baking": "dough yeast flour oven crust loaf knead proof sourdough",
    "sailing": "mainsail rudder keel harbour anchor tack mast regatta hull",
    "chess": "pawn bishop gambit checkmate rook opening endgame knight castle",
    "gardening": "compost seedling mulch prune trowel perennial soil greenhouse weed",
}
FILLER = ["guide", "week", "club", "notes", "beginner", "practice", "course", "evening", "season", "method"]
GERMAN = {
    "Vulkane": "Lava Magma Krater Ausbruch Asche Schlot",
    "Musik": "Akkord Melodie Tonleiter Rhythmus Geige Orchester",
    "Wirtschaft": "Preis Nachfrage Angebot Steuer Zinsen Markt",
}
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:earth skos:prefLabel "Earth science"@en, "Geowissenschaften"@de .
:volcano skos:prefLabel "Volcanology" ; skos:altLabel "volcanoes" ; skos:broader :earth, :hazard .
:quake skos:prefLabel "Seismology"@en, "Seismologie"@de ; skos:hiddenLabel "earthquake"@en ; skos:broader :hazard .
:hazard skos:prefLabel "Natural hazards"@en ; skos:broader :quake .
:inflation skos:prefLabel "inflation (economics)"@en ; a skos:Concept .
:art skos:prefLabel "Species"@en, "note"@sv ; a skos:Concept .
"""


def generated(count, seed, fields=FIELDS, noise=0.3):
    """Texts drawn from their subject's words, and some from other subjects', so that no rule can be sure."""
    chance, everything = random.Random(seed), " ".join(fields.values()).split()
    for number in range(count):
        subject = chance.choice(list(fields))
        pools = (
            everything if chance.random() < noise else fields[subject].split() for _ in range(chance.randint(1, 5))
        )
        words = [chance.choice(pool) for pool in pools] + chance.sample(FILLER, 3)
        yield {"id": f"{seed}-{number}", "text": ", ".join(words) + ".", "subjects": [subject]}


@pytest.fixture(scope="module")
def hobbies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hobbies")
    library = Library(folder / "library")
    library.build(write_jsonl(folder / "items.jsonl", generated(600, 1)), only=["induction", "classify"])
    return library


@pytest.fixture(scope="module")
def untagged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("untagged")
    (folder / "themes.ttl").write_text(VOCABULARY)
    library = Library(folder / "library")
    report = library.build(folder / "themes.ttl", EXAMPLES / "repository")
    assert "“themes” was learned from its labels' names" in report.notes[0]
    return library


def test_subject_names_are_enough_to_learn_from(hobbies):
    assert [tag.label for tag in hobbies.classify_text("Knead the dough, and let the yeast work.")] == ["baking"]


def test_scores_are_probabilities(hobbies):
    unseen = list(generated(3000, 2))
    classified = hobbies.classify_records(unseen, threshold=0)
    pairs = [
        (t.score, [t.label] == row["subjects"]) for row, c in zip(unseen, classified, strict=True) for t in c.labels
    ]
    for low in (0.1, 0.3, 0.5, 0.7, 0.9):
        band = [pair for pair in pairs if low <= pair[0] < low + 0.2]
        assert sum(right - score for score, right in band) / len(band) == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize(
    "text", ["Lorem ipsum dolor sit amet.", "The court ruled that the opening of the tax appeal was late."]
)
def test_it_abstains_outside_its_fields(hobbies, example_library, text):
    assert hobbies.classify_text(text) == []
    assert example_library.classify_text(text.replace("tax", "civil")) == []


def test_evidence_has_the_words_their_offsets_and_their_shares(hobbies):
    text = "Sailing: raise the Mainsail, mind the rudders."
    (tag,) = hobbies.classify_text(text)
    terms = [evidence for evidence in tag.evidence if evidence.kind == "term"]
    assert {text[m.start : m.end] for evidence in terms for m in evidence.matches} == {"Mainsail", "rudders"}
    assert sum(evidence.share for evidence in terms) == pytest.approx(1, abs=0.01)
    assert [evidence.matches[0].text for evidence in tag.evidence if evidence.kind == "label name"] == ["Sailing"]
    assert all(evidence.effect is not None for evidence in tag.evidence if evidence.kind == "context")


def test_given_subjects_are_not_seen_when_classifying(hobbies):
    (classified,) = hobbies.classify_records([{"text": "pawn, gambit", "subjects": ["baking"]}])
    assert [tag.label for tag in classified.labels] == ["chess"]


def test_induced_rules_have_the_precision_and_support_that_they_state(hobbies):
    graph = hobbies.graph
    rules = set(graph.subjects(None, LG.InducedRule)) - {None}
    assert len(rules) >= 8
    for rule in rules:
        label = graph.value(rule, LG.concludes)
        covered = set.intersection(*(set(graph.subjects(LG.hasTerm, t)) for t in graph.objects(rule, LG.usesTerm)))
        right = covered & set(graph.subjects(URIRef("https://schema.org/about"), label))
        assert len(covered) == int(graph.value(rule, LG.support))
        assert len(right) / len(covered) == pytest.approx(float(graph.value(rule, LG.confidence)), abs=1e-3)
        assert covered <= set(graph.subjects(LG.approximates, label))


def test_with_no_tags_every_kind_of_label_is_a_start(untagged):
    def labels(text, **options):
        return {tag.label: tag for tag in untagged.classify_text(text, scheme="themes", **options)}

    assert set(labels("The volcano erupted, and an earthquake shook the fault.")) == {"Volcanology", "Seismology"}
    assert set(labels("Inflation raises the price level.")) == {"inflation (economics)"}
    assert labels("A quarter note lasts one beat.") == {}
    assert set(labels("An earthquake shook the fault.", label_language="de")) == {"Seismologie"}
    assert labels("The volcano erupted.", without=["Earth science"]) == {}


def test_what_the_names_taught_reaches_texts_without_them(untagged):
    best = untagged.classify_text("Seismic waves spread from the fault.", scheme="themes", threshold=0)[0]
    assert best.label == "Seismology"


def test_schemes_live_side_by_side_and_cycles_do_no_harm(untagged):
    item = untagged.item("natural-sciences/geology/volcanoes.html")
    assert {"Volcanology", "volcano"} <= {tag.label for tag in item.labels}
    stored = {str(label) for label in untagged.graph.objects(URIRef(item.iri), LG.isClassified)}
    assert {f"http://example.org/{name}" for name in ("volcano", "earth", "hazard", "quake")} <= stored


@pytest.mark.parametrize("vocabulary_first", [True, False])
def test_a_subject_name_is_the_vocabulary_s_concept(tmp_path, vocabulary_first):
    names = [*FIELDS, "astronomy"]
    concepts = "".join(f'<x:{n}> a skos:Concept ; skos:prefLabel "{n.title()}" ; skos:inScheme <x:s> .' for n in names)
    (tmp_path / "v.ttl").write_text(
        f'{VOCABULARY.splitlines()[1]} <x:s> <http://purl.org/dc/terms/title> "Mine" . {concepts}'
    )
    rows = list(generated(80, 1))
    library, items = Library(tmp_path / "library"), write_jsonl(tmp_path / "items.jsonl", rows)
    for source in (tmp_path / "v.ttl", items)[:: 1 if vocabulary_first else -1]:
        library.add(source)
    library.build(only=["rules"])
    assert [scheme.label for scheme in library.taxonomy().schemes] == ["Mine"]
    assert [json.loads(row)["subjects"] for row in library.export("jsonl")] == [[f"x:{r['subjects'][0]}"] for r in rows]
    assert [tag.iri for tag in library.classify_text("pawn, gambit, rook", scheme="Mine")] == ["x:chess"]
    assert [tag.iri for tag in library.classify_text("Astronomy with a telescope")] == ["x:astronomy"]

    commit = library.status().commit
    assert library.add(items).sources[0].action == "unchanged"
    assert library.status().commit == commit
    library.add_rule('hasTerm(?i, "comet") -> isClassified(?i, "Astronomy")')
    assert "x:astronomy" in library.remove("v.ttl").notes[-1]
    assert {node.label for node in library.taxonomy().nodes.values()} == set(FIELDS)


def test_a_rule_s_effect_is_its_own_and_covers_every_mention(tmp_path):
    rows = [*generated(80, 1), {"id": "long", "text": "pawn, rook, " * 200 + "and one keel.", "subjects": ["chess"]}]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "items.jsonl", rows), only=["rules"])
    assert library.test_rule('hasTerm(?i, "zzzqq") -> isClassified(?i, "chess")').gained == []
    (change,) = library.add_rule('hasTerm(?i, "keel") -> isClassified(?i, "sailing")').gained
    assert "long" in {item.id for item in change.items}


def test_a_standing_rule_that_is_off_is_off_for_new_texts_too(hobbies, tmp_path):
    library = Library(shutil.copytree(hobbies.path, tmp_path / "copy", ignore=shutil.ignore_patterns("cache")))
    library.disable_rule("suggested-label")
    assert library.classify_text("pawn, gambit, rook") == []


def test_a_vocabulary_alone_finds_its_names_in_their_languages(tmp_path):
    (tmp_path / "v.ttl").write_text(VOCABULARY + ':elites a skos:Concept ; skos:prefLabel "elites"@en .')
    library = Library(tmp_path / "library")
    library.build(tmp_path / "v.ttl")
    assert [tag.label for tag in library.classify_text("Notes on seismology")] == ["Seismology"]
    assert [tag.label for tag in library.classify_text("Eine Einführung in die Seismologie für alle")] == ["Seismology"]
    assert library.classify_text("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod.") == []


def test_a_name_means_the_user_s_label_before_a_learned_one(untagged):
    assert {rule.kind for rule in untagged.rules("Species")} <= {"weighted", "induced"}
    assert "name" in {rule.kind for rule in untagged.rules("https://w3id.org/loregraph/id/term/species")}


def test_the_hierarchy_informs_the_score(tmp_path):
    """Items carry a label and its parent. One pair is never used together, so only the link can tell."""
    chance = random.Random(0)
    links = "".join(f"<urn:c{n}> skos:broader <urn:p{n}> ." for n in range(150))
    (tmp_path / "v.ttl").write_text(VOCABULARY.splitlines()[1] + links)
    rows = [
        {
            "text": f"kind{chr(97 + n // 26)}{chr(97 + n % 26)} " + " ".join(chance.sample(FILLER, 3)),
            "subjects": subjects,
        }
        for n in range(150)
        for subjects in ([f"urn:c{n}"], [f"urn:c{n}"], [f"urn:c{n}", *[f"urn:p{n}"] * (n > 0)])
    ]
    library = Library(tmp_path / "library")
    library.build(tmp_path / "v.ttl", write_jsonl(tmp_path / "items.jsonl", rows), only=["rules"])
    first, second, *_ = library.classify_text("kindaa guide", threshold=0)
    assert {first.iri, second.iri} == {"urn:c0", "urn:p0"}
    library.update("DELETE WHERE { ?child skos:broader ?parent }")
    library.build(only=["rules"])
    assert "urn:p0" not in {tag.iri for tag in library.classify_text("kindaa guide", threshold=0)}


def test_german(tmp_path):
    rows = [row | {"text": f"Das ist der Kurs über die {row['text']}"} for row in generated(120, 1, GERMAN, 0.1)]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "items.jsonl", rows), only=["rules"])
    (tag,) = library.classify_text("Das ist ein Kurs über die Melodien und die Akkorde der Geigen.")
    assert tag.label == "Musik"
    assert {"Melodien", "Akkorde"} <= {match.text for evidence in tag.evidence for match in evidence.matches}


def test_a_correction_trains_the_next_build(tmp_path):
    extra = [{"id": f"q{n}", "text": f"spinnaker, jib, {word}."} for n, word in enumerate(FILLER[:4])]
    library = Library(tmp_path / "library")
    library.build(write_jsonl(tmp_path / "items.jsonl", [*generated(80, 1), *extra]), only=["rules"])
    assert library.classify_text("spinnaker, jib") == []
    for row in extra:
        library.correct(row["id"], add=["sailing"])
    library.build(only=["rules"])
    assert [tag.label for tag in library.classify_text("spinnaker, jib")] == ["sailing"]


def test_a_language_without_a_list_is_named(tmp_path):
    text = "Magma się podnosi, ponieważ jest lżejsza od otaczających ją skał, a następnie wypływa na powierzchnię."
    report = Library(tmp_path / "library").build(write_jsonl(tmp_path / "pl.jsonl", [{"text": text}] * 5))
    assert "for the language “pl”" in report.notes[0]


def test_reuters_at_the_default_threshold(tmp_path):
    folder = SHARED_DATA / "benchmarks/reuters21578"
    require(folder.exists(), "needs the Reuters-21578 collection in ../shared")
    train, test = (
        [*map(json.loads, gzip.decompress((folder / f"{n}.jsonl.gz").read_bytes()).splitlines())]
        for n in ("train", "test")
    )
    library = Library(tmp_path / "library")
    tagged = ({"title": row.get("title"), "text": row["text"], "subjects": row["labels"]} for row in train)
    library.build(write_jsonl(tmp_path / "train.jsonl", tagged), only=["rules"])
    classified = library.classify_records(
        [{"title": row.get("title"), "text": row["text"]} for row in test], limit=None
    )
    found = {(at, tag.label) for at, item in enumerate(classified) for tag in item.labels}
    gold = {(at, label) for at, row in enumerate(test) for label in row["labels"]}
    assert 2 * len(found & gold) / (len(found) + len(gold)) >= 0.88
