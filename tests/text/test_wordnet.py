"""Expected values are those of WordNet 3.0's own database files."""

import pytest

from loregraph.text.wordnet import wordnet


def test_a_gloss_is_the_definition_without_its_examples():
    assert wordnet().gloss("06084469") == (
        "the science of matter; the branch of the natural sciences dealing with the composition of substances "
        "and their properties and reactions"
    )
    assert wordnet().gloss("02084071").endswith("occurs in many breeds")


@pytest.mark.parametrize(("adjective", "noun"), [("cardiac", "heart"), ("chemical", "chemistry"), ("lunar", "Moon")])
def test_an_adjective_leads_to_its_noun(adjective, noun):
    assert noun in [wordnet().synset(offset).name for offset in wordnet().nouns_of_adjective(adjective)]


def test_other_parts_of_speech_are_known_with_their_uses():
    words = wordnet()
    assert (words.is_adjective("cardiac"), words.is_verb("cardiac")) == (True, False)
    assert (words.is_adjective("eat"), words.is_verb("eat")) == (False, True)
    assert words.adjective_uses("good") > words.uses("good") > words.verb_uses("good") == 0
    assert words.verb_uses("make") > words.uses("make")
    assert (words.nouns_of_adjective("qzx"), words.adjective_uses("qzx")) == ([], 0)
