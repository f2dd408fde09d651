from hypothesis import given
from hypothesis import strategies as st

from loregraph.text.phrases import PhraseFinder, spell_names
from loregraph.text.terms import extract_terms
from loregraph.text.tokens import Document, tokenise

WORDS = st.sampled_from(["red", "giant", "star", "dwarf"])


def found(names, documents, outermost=False):
    tokens = tokenise(documents)
    mentions = PhraseFinder(spell_names(names, "en")).mentions(tokens.keys)
    mentions = mentions.outermost(len(tokens)) if outermost else mentions
    return tokens, mentions


@given(
    st.lists(st.lists(WORDS, min_size=1, max_size=4), max_size=6), st.lists(st.lists(WORDS, max_size=12), max_size=4)
)
def test_counts_are_those_of_a_plain_search(phrases, texts):
    tokens, mentions = found([" ".join(p) for p in phrases], [Document("", " ".join(text)) for text in texts])
    expected = [[sum(t[at : at + len(p)] == p for at in range(len(t))) for p in phrases] for t in texts]
    assert mentions.counts(tokens, len(phrases)).toarray().tolist() == expected


def test_a_phrase_hides_the_phrases_inside_it():
    names = ["hole", "black hole", "black"]
    _, mentions = found(names, [Document("", "Black holes are not black.")], outermost=True)
    assert sorted(names[phrase] for phrase in mentions.phrases) == ["black", "black hole"]


def test_no_phrase_spans_punctuation_or_the_end_of_a_title():
    _, mentions = found(["red giant"], [Document("Red", "giant red, giant red"), Document("giant", "")])
    assert not len(mentions.phrases)


@given(st.text(max_size=40), st.text(max_size=40))
def test_offsets_point_into_the_text(before, after):
    text = f"{before} Short-run costs {after}"
    tokens, mentions = found(["short run cost"], [Document("A title", text, "en")])
    span = tokens.locator(0).span(mentions.starts[0], mentions.lengths[0])
    assert span == ("text", len(before) + 1, len(before) + 16, "Short-run costs")


def test_terms_are_noun_phrases_named_as_the_texts_write_them():
    texts = [
        "Black holes bend light. A black hole swallows gas quickly, and black holes grow. See [link] and [link].",
        "The law of demand is simple. We teach the law of demand in New Zealand, and only in New Zealand.",
        "A dog quickly swallows x and x.",
    ]
    names = extract_terms(tokenise([Document("", text) for text in texts])).names
    assert {"black hole", "law of demand", "New Zealand"} <= set(names)
    assert not {"link", "quickly", "x", "law of", "the law"} & set(names)
