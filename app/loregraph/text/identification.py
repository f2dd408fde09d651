"""Names the language of one text, or declines to."""

import re
from collections import Counter
from functools import cache
from typing import Any

from loregraph.text.languages import ENGLISH, languages_of_word, primary

_SAMPLE = 600
_ADDRESS = re.compile(r"\S*(?:://|@)\S*")
_WORD = re.compile(r"[^\W\d_]+")
_FEWEST_BYTES = 24
_FEWEST_PLAIN_WORDS = 8
_SURE, _LIKELY = 0.9, 0.4


def identify(*passages: str) -> str:
    """A code such as "en", or "" if the text is too short or unclear. Give its most telling passage first."""
    found = (_identify(passage, by_model) for by_model in (False, True) for passage in passages)
    return next(filter(None, found), "")


def _identify(text: str, by_model: bool) -> str:
    sample = text[:_SAMPLE]
    sample = _ADDRESS.sub(" ", sample) if "://" in sample or "@" in sample else sample
    words = _WORD.findall(sample.lower())
    if len(" ".join(words).encode()) < _FEWEST_BYTES:
        return ""
    index, distinct = languages_of_word(), set(words)
    votes = Counter(language for word in sorted(distinct & index.keys()) for language in index[word])
    (best, most), (_, second) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
    is_ascii = all(map(str.isascii, words))
    # Function words settle most texts, which spares loading the model. A language without a list shares a few of
    # them with its relatives, but hardly with English.
    fewest = max(2, second + 1) if best == ENGLISH and is_ascii else max(5, 2 * second + 1)
    if most >= max(fewest, len(distinct) / 6):
        return best
    if not by_model or (is_ascii and most < 2 and len(words) < _FEWEST_PLAIN_WORDS):
        return ""
    language, probability = _model().classify(sample.lower() if sample.isupper() else sample)
    language = primary(language)
    is_seconded = most >= 2 and votes[language] == most
    # Its three-letter codes are for "no language", and for small ones that it mistakes larger ones for.
    return language if probability >= (_LIKELY if is_seconded else _SURE) and len(language) == 2 else ""


@cache
def _model() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
