"""What Loregraph knows of each language: its function words and its Snowball stemmer."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import Stemmer

from loregraph.errors import UsageError
from loregraph.knowledge import knowledge_path

ENGLISH = "en"

_LEAST_LETTERS_TO_IDENTIFY = 300
_STEMMING = threading.Lock()  # a stemmer has one buffer
_ALIASES = {"nb": "no", "nn": "no", "ger": "de", "fre": "fr", "dut": "nl", "eng": "en"}


def primary(tag: str) -> str:
    """ "en-GB" is analysed as "en"."""
    code = tag.lower().partition("-")[0]
    return _ALIASES.get(code, code)


@cache
def _lists() -> dict[str, frozenset[str]]:
    paths = sorted(knowledge_path("ontology/function-words").glob("*.txt"))
    return {path.stem: frozenset(path.read_text("utf-8").split()) for path in paths}


def function_words(language: str) -> frozenset[str]:
    return _lists().get(language, frozenset())


@cache
def languages_of_word() -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for language, words in _lists().items():
        for word in words:
            if len(word) > 1:
                index.setdefault(word, []).append(language)
    return index


def guess(text: str, usual: str) -> str:
    """By the function words of its opening. A text is in the usual language unless it is clearly not."""
    index = languages_of_word()
    words = set(text[:600].lower().split())
    votes = Counter(language for word in sorted(words & index.keys()) for language in index[word])
    if not votes:
        return usual
    ((best, count),) = votes.most_common(1)
    # A language without a list shares short words with those that have one.
    needed = 1.5 * votes[usual] + 0.5 if usual in _lists() else len(words) / 6
    return best if count >= 2 and count > needed else usual


def shares(text: str, candidates: Sequence[str]) -> dict[str | None, float]:
    """Each function word votes for the candidates that have it. None wins if there is no such word. Best first."""
    if unknown := [language for language in candidates if language not in _lists()]:
        raise UsageError(f"The language “{unknown[0][:20]}” cannot be detected. These can: {', '.join(_lists())}.")
    votes = dict.fromkeys(candidates, 0.0)
    for word in re.findall(r"\w+", text.lower()):
        having = [language for language in languages_of_word().get(word, ()) if language in votes]
        for language in having:
            votes[language] += 1 / len(having)
    total = sum(votes.values())
    found = [*((language, count / (total or 1)) for language, count in votes.items()), (None, float(not total))]
    return dict(sorted(found, key=lambda share: -share[1]))


def commonest(texts: Iterable[tuple[str, str]]) -> str:
    """The usual language of texts, each given with its stated language, if any."""
    texts = list(texts)
    found = Counter(primary(stated) or guess(text, "") for text, stated in texts)
    sample = " ".join(text for text, _ in texts[:200])
    # Function words settle it for most collections, which spares loading a model.
    if found.pop("", 0) > 2 * found.total() and len(sample) > _LEAST_LETTERS_TO_IDENTIFY:
        import py3langid

        return primary(py3langid.classify(sample)[0])
    return max(found, key=found.__getitem__, default=ENGLISH)


def stem(word: str, language: str) -> str:
    stemmer = _stemmer(language)
    if stemmer is None:
        return word
    with _STEMMING:
        stemmed: str = stemmer.stemWord(word)
    return stemmed


@lru_cache(maxsize=100)
def _stemmer(language: str) -> Any:
    try:
        return Stemmer.Stemmer(language, 0)
    except KeyError:
        return None
