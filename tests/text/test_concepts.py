"""Which phrases become concepts, on lessons that are all alike but for the terms under test."""

import random

import pytest

from loregraph.text.tokens import Document, tokenise
from loregraph.text.vocabulary import head_terms, learn_vocabulary

FRAMES = [
    "Nurses {verb} the {} in {place}.",
    "In {place}, the {} can {verb} slowly.",
    "We {verb} a {} when {place} is quiet.",
    "Doctors never {verb} any {}, even in {place}.",
]
VERBS = ["examine", "observe", "ignore", "compare", "describe", "discuss", "explain", "identify", "remove", "protect"]
PLACES = ["Oslo", "Lima", "Cairo", "Quito", "Accra", "Hanoi", "Riga", "Dakar", "Minsk", "Sofia"]


@pytest.fixture(scope="module")
def vocabulary():
    chance = random.Random(0)

    def about(*terms):
        frames = (frame for frame in FRAMES for _ in terms)
        return " ".join(
            frame.format(terms[at % len(terms)], verb=chance.choice(VERBS), place=chance.choice(PLACES))
            for at, frame in enumerate(frames)
        )

    subjects = [
        ("blood vessel", "very narrow vein", "narrow vein"),
        ("tumour", "tumor"),
        ("eye lid", "eyelid"),
        ("stethoscope", "stethoscope", "stethascope"),
        ("central nervous system (CNS)", "CNS", "CNS"),
        ("amount of saline", "Golgi apparatus"),
    ]
    litter = "\nFigure {n} has the dose, {n} mmHg (aq) per capita. See [link].\nAll rights belong to the Lesson Trust."
    texts = [about(*terms) + litter.format(n=n) for terms in subjects for n in range(2, 6)]
    texts += [f"Nothing {verb}s here in {place}." for verb in VERBS for place in PLACES[:3]]
    return learn_vocabulary(tokenise([Document("", text) for text in texts]), "en", 2, 100)[0]


def test_subjects_are_concepts_and_keep_their_capitals(vocabulary):
    concepts = vocabulary.names[: vocabulary.concept_count]
    assert {"blood vessel", "stethoscope", "Golgi apparatus", "central nervous system"} <= set(concepts)


@pytest.mark.parametrize(
    "junk",
    [
        "Figure",
        "figure",
        "mmHg",
        "aq",
        "capita",
        "link",
        "Lesson Trust",
        "narrow vein",
        "amount of saline",
        "stethascope",
    ],
)
def test_boilerplate_units_fragments_and_slips_are_not(vocabulary, junk):
    assert junk not in vocabulary.names[: vocabulary.concept_count]


def test_variants_are_paired(vocabulary):
    pairs = {frozenset(vocabulary.names[term] for term in pair) for pair in vocabulary.variants}
    expected = [("tumour", "tumor"), ("eye lid", "eyelid"), ("CNS", "central nervous system")]
    assert pairs == set(map(frozenset, expected))


@pytest.mark.parametrize(
    ("language", "phrase", "head"),
    [
        ("en", "coarse igneous rock", "igneous rock"),
        ("en", "rock of ages", "rock"),
        ("de", "zellkern", "kern"),
        ("es", "roca ignea", "roca"),
        ("es", "roca de kern", "roca"),
    ],
)
def test_the_head_is_where_the_language_puts_it(language, phrase, head):
    keys = [phrase, "igneous rock", "rock", "ages", "kern", "zell", "roca", "ignea"]
    assert keys[head_terms(keys, language)[0]] == head
