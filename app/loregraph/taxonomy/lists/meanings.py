"""What WordNet says of the terms, with each one's senses weighed by the rest of the list."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from itertools import islice

from loregraph.taxonomy.lists.clues import Clues, Source
from loregraph.taxonomy.lists.wording import Phrase, Wording, Words, endings_of, key_of, stem_of, words_in
from loregraph.text import languages
from loregraph.text.wordnet import wordnet

Senses = dict[str, float]
"""Synsets, with their probabilities."""
TermsBySynset = dict[str, dict[int, float]]

_UNLIKELY = 0.05
_TOO_GENERAL = 3
"""Sharing a synset with no more ancestors than this says nothing of two terms."""
_MOST_SHARING = 4
"""Of more terms than this with one word, none stands for that word's kinds."""
_MOST_SYNONYMS = 10

_remembered = lru_cache(maxsize=50_000)


class Meanings:
    def __init__(self, wording: Wording, unknown: Container[int] = ()) -> None:
        """WordNet is taken to lack the `unknown` terms, which is how training sees what to do without it."""
        self._wording = wording
        phrases = list(enumerate(wording.phrases))
        own = [{} if term in unknown else _usual_senses(at.words, at.text) for term, at in phrases]
        heads = [self._senses_of_head(phrase) for _, phrase in phrases]
        company = _Company(own, heads)
        self._senses = [company.weigh(senses, term) for term, senses in enumerate(own)]
        self._head_senses = [company.weigh(senses, term) for term, senses in enumerate(heads)]
        self._meant_by = _by_synset(enumerate(self._senses))

        def having(parts: Iterable[tuple[int, Words]]) -> TermsBySynset:
            return _by_synset((term, company.weigh(_usual_senses(words), term)) for term, words in parts)

        # A wolf belongs under "wild mammals", "mammals and birds" or "animal life".
        self._named_in = {
            "parent's head": _by_synset((term, self._head_senses[term]) for term, _ in phrases if not own[term]),
            "parent's conjunct": having((term, member) for term, at in phrases for member in at.members),
            "parent's modifier": having((term, at.words[:1]) for term, at in phrases if len(at.words) == 2),
        }

    def _senses_of_head(self, phrase: Phrase) -> Senses:
        core = phrase.cores[-1]
        heads = [head for head in self._wording.heads(core) if head != phrase.words]
        heads += [(ending,) for ending in endings_of(core[-1]) if len(ending) > 4]
        # The key of "physics" is "physic".
        written = (f"{' '.join(head)}s" if f"{head[-1]}s" in phrase.text else "" for head in heads)
        return next(filter(None, map(_usual_senses, heads, written)), {})

    def add_clues(self, clues: Clues) -> None:
        for term, senses in enumerate(self._senses):
            for synset, share in senses.items():
                self._add_links(clues, term, synset, share)
                self._add_named_kinds(clues, term, synset, share)
            for synset, share in self._head_senses[term].items():
                for name, parent, strength in self._listed(_lineage(synset), term):
                    clues.add(Source.WORDS_IN_WORDNET, name, term, parent, share * strength)

    def _add_links(self, clues: Clues, term: int, synset: str, share: float) -> None:
        for name, parent, strength in self._listed(wordnet().ancestors(synset), term):
            clues.add_both_ways(Source.WORDNET, name, term, parent, share * strength)
        around = wordnet().synset(synset)
        for _, parent, strength in self._listed(dict.fromkeys(around.wholes + around.domains, 1), term):
            clues.add(Source.WORDNET, "whole or field", term, parent, share * strength)

    def _add_named_kinds(self, clues: Clues, term: int, synset: str, share: float) -> None:
        for name, named_in in self._named_in.items():
            for above, step in wordnet().ancestors(synset).items():
                if 0 < len(named_in.get(above, ())) <= _MOST_SHARING and _is_telling(above):
                    for parent, strength in named_in[above].items():
                        clues.add(Source.WORDS_IN_WORDNET, name, term, parent, share * strength * 0.9**step)

    def _listed(self, steps: dict[str, int], child: int) -> Iterator[tuple[str, int, float]]:
        """The terms that mean these synsets, and whether each is the nearest or a further one."""
        nearest = None
        for synset, step in steps.items():
            for term, strength in self._meant_by.get(synset, {}).items():
                if term != child:
                    nearest = step if nearest is None else nearest
                    yield "nearest" if step == nearest else "further", term, strength

    def definition(self, term: int) -> str:
        """Of its likeliest sense, if it has one."""
        senses = self._senses[term]
        return wordnet().gloss(max(senses, key=senses.__getitem__)).partition(";")[0] if senses else ""

    def profile(self, term: int) -> dict[str, float]:
        """Synsets and defining words that describe it. Terms that share them are alike."""
        parts = list((self._senses[term] or self._head_senses[term]).items())
        words = self._wording.phrases[term].words
        for word in words if len(words) > 1 else ():
            parts += [(synset, 0.5) for synset in _commonest_noun(word)]
        profile: dict[str, float] = {}
        for synset, share in parts:
            for feature, weight in _description(synset).items():
                profile[feature] = profile.get(feature, 0) + share * weight
        return profile


class _Company:
    """How much of the list lies under each synset."""

    def __init__(self, own: list[Senses], heads: list[Senses]) -> None:
        self._own = own
        self._under = [_spread(senses or head) for senses, head in zip(own, heads, strict=True)]
        self._total: defaultdict[str, float] = defaultdict(float)
        for under in self._under:
            for synset, share in under.items():
                self._total[synset] += share
        self._listed = Counter(synset for senses in own for synset in senses)

    def weigh(self, senses: Senses, term: int) -> Senses:
        if len(senses) < 2:
            return senses
        odds = _shares({synset: share * math.exp(self._support(synset, term)) for synset, share in senses.items()})
        return {synset: share for synset, share in odds.items() if share > _UNLIKELY * max(odds.values())}

    def _support(self, sense: str, term: int) -> float:
        """For having many other terms close by, and for having one above."""
        own, crowd = self._under[term], 0.0
        for synset, step in _lineage(sense).items():
            if _is_telling(synset):
                crowd = max(crowd, 0.85**step * math.log1p(max(0, self._total.get(synset, 0) - own.get(synset, 0))))
        return crowd + any(self._listed[above] > (above in self._own[term]) for above in wordnet().ancestors(sense))


def _by_synset(meanings: Iterable[tuple[int, Senses]]) -> TermsBySynset:
    """A term's likeliest sense counts in full."""
    terms: TermsBySynset = {}
    for term, senses in meanings:
        for synset, share in senses.items():
            terms.setdefault(synset, {})[term] = share / max(senses.values())
    return {synset: dict(islice(meaning.items(), _MOST_SYNONYMS)) for synset, meaning in terms.items()}


def _spread(senses: Senses) -> Senses:
    under: Senses = {}
    for sense, share in senses.items():
        for synset in _lineage(sense):
            under[synset] = under.get(synset, 0) + share
    return under


def _shares(odds: Senses) -> Senses:
    total = sum(odds.values())
    return {synset: value / total for synset, value in odds.items()}


@_remembered
def _usual_senses(words: Words, written: str = "") -> Senses:
    # WordNet has "non-Euclidean geometry".
    forms = (written, " ".join(words), " ".join(words).replace(" ", "-", 1))
    senses = dict.fromkeys(sense for form in dict.fromkeys(forms) for sense in wordnet().senses(form))
    return _shares({sense.offset: math.sqrt((sense.uses + 1) / rank) for rank, sense in enumerate(senses, 1)})


@_remembered
def _commonest_noun(word: str) -> list[str]:
    return wordnet().nouns_of_adjective(word)[:1] or [sense.offset for sense in wordnet().senses(word)[:1]]


@_remembered
def _lineage(synset: str) -> dict[str, int]:
    return {synset: 0} | wordnet().ancestors(synset)


@_remembered
def _is_telling(synset: str) -> bool:
    return len(wordnet().ancestors(synset)) > _TOO_GENERAL


@_remembered
def _description(synset: str) -> dict[str, float]:
    words = [key_of(word, languages.ENGLISH) for word in words_in(wordnet().gloss(synset))]
    words += words_in(" ".join(wordnet().synset(synset).words))
    skipped = languages.function_words(languages.ENGLISH)
    described = {stem_of(word, languages.ENGLISH): 0.4 for word in words if word not in skipped and len(word) > 2}
    return described | {above: 0.7 ** (step + 1) for above, step in _lineage(synset).items() if step < 5}
