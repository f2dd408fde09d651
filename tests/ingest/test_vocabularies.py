import json

import pytest

from ingest.loaded import load_file
from loregraph.enrichers.vocabularies import read_vocabularies
from loregraph.reasoning.labels import Labels
from loregraph.store.terms import LG, OWL, SCHEMA, SKOS, SKOSXL, XSD

PREFIXES = f"@prefix : <http://x/> . @prefix skos: <{SKOS.base}> . @prefix xl: <{SKOSXL.base}> .\n"


def record(folder, **fields):
    context = {"@vocab": SCHEMA.base, "Concept": SKOS.base + "Concept", "prefLabel": SKOS.base + "prefLabel"}
    work = {"@context": context, "@id": "http://x/a", "@type": "Course", "name": "Tides", **fields}
    return load_file(folder, "a.jsonld", json.dumps(work))


def test_skos_xl_labels_are_plain_labels_too(tmp_path):
    turtle = (
        ':a a skos:Concept ; xl:prefLabel [ xl:literalForm "Tide"@en ] ; xl:altLabel :l . :l xl:literalForm "Ebb" .'
    )
    loaded = load_file(tmp_path, "a.ttl", PREFIXES + turtle)
    assert loaded.objects("<http://x/a>", SKOS.prefLabel) == ['"Tide"@en']
    assert loaded.objects("<http://x/a>", SKOS.altLabel) == ['"Ebb"']
    assert not loaded.warnings


def test_faults_are_named_and_the_vocabulary_loads(tmp_path):
    turtle = ':a skos:broader :b ; skos:prefLabel "A" . :b skos:broader :a . :c skos:topConceptOf :s .'
    loaded = load_file(tmp_path, "a.ttl", PREFIXES + turtle)
    assert [loaded.values(label, SKOS.inScheme) for label in loaded.typed(LG.Label)] == [["http://x/s"]] * 3
    assert "cycle" in loaded.warnings
    assert "IRI: http://x/b, http://x/c." in loaded.warnings


def test_collections_and_deprecated_concepts_are_not_learned(tmp_path):
    turtle = f""":a a skos:Concept ; skos:inScheme :s . :old a skos:Concept ; {OWL.deprecated} true .
        :group a skos:Collection ; skos:inScheme :s ; skos:member :a ."""
    triples = load_file(tmp_path, "a.ttl", PREFIXES + turtle).triples
    (vocabulary,), _ = read_vocabularies(triples, Labels.read(triples), [], set())
    assert vocabulary.labels == ["<http://x/a>"]


def test_what_a_record_only_refers_to_is_no_item_and_no_scheme(tmp_path):
    loaded = record(
        tmp_path,
        hasPart=[{"@type": "Quiz", "name": "Named"}, {"@type": "Quiz", "name": "Full", "text": "Why?"}],
        encoding={"@type": "VideoObject", "name": "File", "description": "HD"},
        about=[
            {"@id": "http://x/sea", "@type": "Concept", "prefLabel": "Sea"},
            {"@id": "http://x/moon", "@type": "DefinedTerm", "name": "Moon"},
            {"name": "Gravity"},
        ],
    )
    assert sorted(loaded.of_items("name")) == ["Full", "Tides"]
    subjects = loaded.objects("<http://x/a>", SCHEMA.about)
    assert sorted(loaded.values(subject, SKOS.prefLabel)[0] for subject in subjects) == ["Gravity", "Moon", "Sea"]
    assert loaded.objects("<http://x/sea>", SKOS.inScheme) == []


@pytest.mark.parametrize(
    ("key", "value", "stated_as", "term"),
    [
        ("datePublished", "3 March 2020", "datePublished", f'"2020-03-03"^^{XSD.date}'),
        ("license", "CC BY 4.0", "license", "<https://creativecommons.org/licenses/by/4.0/>"),
        ("inLanguage", {"@type": "Language", "name": "French"}, "inLanguage", '"fr"'),
        ("creator", {"@type": "Person", "name": "Ann Quill"}, "author", '"Ann Quill"'),
        ("abstract", "Of the sea.", "description", '"Of the sea."'),
    ],
)
def test_a_record_s_values_are_normalised(tmp_path, key, value, stated_as, term):
    assert record(tmp_path, **{key: value}).objects("<http://x/a>", SCHEMA[stated_as]) == [term]
