import pytest
from hypothesis import given
from hypothesis import strategies as st

from loregraph.text.cues import Cues, Defining
from loregraph.text.phrases import PhraseFinder, spell_names
from loregraph.text.tokens import Document, tokenise

TERMS = {
    "en": ["metal", "iron", "copper", "zinc", "alloy", "brass", "disease", "heart", "angina", "pig iron", "magma"],
    "de": ["Metall", "Eisen", "Kupfer", "Legierung", "Messing"],
    "es": ["metal", "hierro", "cobre", "aleación", "latón"],
}
# Without a lexicon, a word is known for a noun by its articles or its capital.
NOUNS = {"en": "", "de": "", "es": "El hierro, el cobre, los metales, una aleación, el latón. " * 2}


def cues_in(text, language):
    tokens = tokenise([Document("", text, language), Document("", NOUNS[language], language)])
    mentions = PhraseFinder(spell_names(TERMS[language], language)).mentions(tokens.keys)
    return Cues(tokens, mentions, language), [TERMS[language][term] for term in mentions.phrases]


@pytest.mark.parametrize(
    ("language", "text", "pairs"),
    [
        ("en", "Metals such as iron, copper, and zinc are useful.", "iron<metal copper<metal zinc<metal"),
        ("en", "Unlike brass, copper and other metals are pure.", "copper<metal"),
        ("en", "Brass is a kind of alloy.", "brass<alloy"),
        ("en", "Brass is a yellow alloy that shines.", "brass<alloy"),
        ("en", "In metals such as iron, copper dissolves.", "iron<metal"),
        ("en", "Diseases of the heart such as angina hurt.", ""),
        ("en", "The price of brass is an alloy.", ""),
        ("en", "Alloys such as cast iron rust.", ""),
        ("de", "Wir kennen Metalle wie Eisen und Kupfer.", "Eisen<Metall Kupfer<Metall"),
        ("de", "Das Messing ist eine Legierung.", "Messing<Legierung"),
        ("es", "Hay metales como el hierro y el cobre.", "hierro<metal cobre<metal"),
        ("es", "El latón es un tipo de aleación.", "latón<aleación"),
    ],
)
def test_patterns_give_kinds(language, text, pairs):
    cues, names = cues_in(text, language)
    found = cues.kinds()
    assert {f"{names[a]}<{names[b]}" for a, b in zip(found.narrower, found.broader, strict=True)} == set(pairs.split())


@pytest.mark.parametrize(
    ("text", "term", "level"),
    [
        ("Molten rock is called magma.", "magma", Defining.NAMED),
        ("Crude metal is known as pig iron.", "pig iron", Defining.NAMED),
        ("Crude metal is known as pig iron.", "iron", Defining.NOT),
        ("An alloy is defined as a mixture.", "alloy", Defining.STATED),
        ("Iron (Fe) is a metal.", "iron", Defining.COPULA),
        ("Molten rock, called magma, rises.", "magma", Defining.HINTED),
        ("Alloys are hard.", "alloy", Defining.NOT),
        ("The price of zinc is a worry.", "zinc", Defining.NOT),
    ],
)
def test_definitions_are_graded(text, term, level):
    cues, names = cues_in(text, "en")
    assert cues.definitions()[names.index(term)] == level


@given(
    st.lists(st.sampled_from(["iron", "metals", "such as", ",", "and", "other", "is a", "(", ")", "the", "of", "\n"]))
)
def test_any_run_of_cue_words_is_read_within_bounds(words):
    cues, names = cues_in(" ".join(words), "en")
    assert len(cues.definitions()) == len(names)
    assert all(0 <= at < len(names) for at in (*cues.kinds().narrower, *cues.kinds().broader))


@given(st.text(max_size=30), st.text(max_size=30))
def test_a_passage_is_the_text_s_own_characters(title, before):
    tokens = tokenise([Document("Other", "text\n"), Document(title, f"{before}\nPig  iron (crude) rusts.\nEnd", "en")])
    assert tokens.passage(len(tokens) - 10, len(tokens) - 3) == "Pig  iron (crude) rusts."
