"""WordNet, from the tables in ontology/wordnet. Tables are read, and rows parsed, when first asked for."""

import gzip
from functools import cache, cached_property
from typing import NamedTuple

from loregraph.knowledge import knowledge_path

_UNIQUE_BEGINNERS = 3
_PLURAL_ENDINGS = (("s", ""), ("ies", "y"), ("men", "man"), ("ves", "f"), ("ae", "a"))
_PLURAL_ENDINGS_IN_ES = tuple((f"{ending}es", ending) for ending in ("s", "x", "z", "ch", "sh", "o"))


class Synset(NamedTuple):
    offset: str
    lexicographer_file: int
    words: list[str]
    hypernyms: list[str]
    classes: list[str]
    """What it is an instance of, if it is one."""
    domains: list[str]
    wholes: list[str]

    @property
    def name(self) -> str:
        return self.words[0]

    @property
    def parents(self) -> list[str]:
        return self.hypernyms + self.classes


class Sense(NamedTuple):
    offset: str
    uses: int
    """How often WordNet's tagged texts use the word in this sense."""


class WordNet:
    def __init__(self) -> None:
        irregular, lemmas, self._synset_rows = _sections("nouns")
        self._irregular = _keyed(irregular)
        self._senses = _keyed(lemmas)
        self._ancestors: dict[str, dict[str, int]] = {}
        self._parsed: dict[str, Synset] = {}

    def senses(self, phrase: str) -> list[Sense]:
        """Commonest first."""
        phrase = phrase.lower()
        row = self._senses.get(phrase.replace(" ", "_")) or self._senses.get(phrase.replace(" ", "-"), "")
        return [Sense(sense[:8], int(sense.rpartition(",")[2])) for sense in row.split()]

    def is_noun(self, word: str) -> bool:
        return word in self._senses

    def singular(self, word: str) -> str | None:
        """The noun that a lower-case word could be the plural of."""
        if word in self._irregular:
            return self._irregular[word]
        if not word.endswith(("s", "men", "ae")):
            return None
        endings = _PLURAL_ENDINGS + _PLURAL_ENDINGS_IN_ES
        bases = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
        known = [base for base in bases if len(base) > 2 and base in self._senses]
        if not known or word.endswith("ss"):
            return None
        return max(known, key=self.uses) if len(known) > 1 else known[0]

    def uses(self, word: str) -> int:
        return sum(sense.uses for sense in self.senses(word))

    @cached_property
    def _synsets(self) -> dict[str, str]:
        return _keyed(self._synset_rows)

    def synset(self, offset: str) -> Synset:
        if offset not in self._parsed:
            file, words, *links = self._synsets[offset].split("\t")
            names = [word.replace("_", " ") for word in words.split()]
            self._parsed[offset] = Synset(offset, int(file), names, *(link.split() for link in links))
        return self._parsed[offset]

    def ancestors(self, offset: str) -> dict[str, int]:
        """Every hypernym, with the steps up to it, nearest first."""
        if offset in self._ancestors:
            return self._ancestors[offset]
        steps: dict[str, int] = {}
        level, depth = [offset], 0
        while level:
            depth += 1
            level = [parent for child in level for parent in self.synset(child).parents if parent not in steps]
            steps |= dict.fromkeys(level, depth)
        return self._ancestors.setdefault(offset, steps)

    def is_upper_level(self, offset: str) -> bool:
        """Whether it is "entity", "abstraction" or the like, which tell a reader nothing."""
        depth = max(self.ancestors(offset).values(), default=0)
        return depth < (5 if self.synset(offset).lexicographer_file == _UNIQUE_BEGINNERS else 4)

    def below(self, offset: str) -> list[str]:
        """The synsets that name this one as their hypernym, class, topic domain or whole."""
        return self._below.get(offset, [])

    @cached_property
    def _below(self) -> dict[str, list[str]]:
        below: dict[str, list[str]] = {}
        for offset, row in self._synsets.items():
            for target in row.split("\t", 2)[2].split():
                below.setdefault(target, []).append(offset)
        return below

    def gloss(self, offset: str) -> str:
        """A noun synset's definition, without the example sentences."""
        return self._glosses[offset]

    @cached_property
    def _glosses(self) -> dict[str, str]:
        return _keyed(_sections("glosses")[0])

    def is_adjective(self, word: str) -> bool:
        return word in self._adjectives

    def is_verb(self, word: str) -> bool:
        """Of a lower-case base form: "run", but not "runs"."""
        return word in self._verbs

    def adjective_uses(self, word: str) -> int:
        return int(self._adjectives.get(word, "0").partition("\t")[0])

    def verb_uses(self, word: str) -> int:
        return int(self._verbs.get(word, "0"))

    def nouns_of_adjective(self, word: str) -> list[str]:
        """The synsets that it pertains to ("cardiac": heart), then those that it is derived from."""
        return self._adjectives.get(word, "").split()[1:]

    @cached_property
    def _adjectives(self) -> dict[str, str]:
        return _keyed(_sections("modifiers")[0])

    @cached_property
    def _verbs(self) -> dict[str, str]:
        return _keyed(_sections("modifiers")[1])


def _sections(table: str) -> list[str]:
    return gzip.decompress(knowledge_path(f"ontology/wordnet/{table}.tsv.gz").read_bytes()).decode().split("\n\n")


def _keyed(rows: str) -> dict[str, str]:
    return dict(row.split("\t", 1) for row in rows.split("\n"))


@cache
def wordnet() -> WordNet:
    return WordNet()
