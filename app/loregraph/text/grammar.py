"""The cue words and word order of a language, from ontology/grammar."""

import tomllib
from dataclasses import dataclass, field
from functools import cache

from loregraph.knowledge import knowledge_path


@dataclass(frozen=True)
class Grammar:
    """The fields are explained in en.toml."""

    conjunctions: list[str]
    miscellaneous: str = "Miscellaneous"
    general: str = "General concepts"
    head: str = "last"
    articles: list[str] = field(default_factory=list)
    of: list[str] = field(default_factory=list)
    degree: list[str] = field(default_factory=list)
    before_verbs: list[str] = field(default_factory=list)
    vague: list[str] = field(default_factory=list)
    empty: list[str] = field(default_factory=list)
    subject_endings: list[str] = field(default_factory=list)
    pointing: list[str] = field(default_factory=list)
    definitions: dict[str, list[str]] = field(default_factory=dict)
    kinds: dict[str, list[str]] = field(default_factory=dict)

    @property
    def head_first(self) -> bool:
        return self.head == "first"


@cache
def _grammars() -> dict[str, Grammar]:
    paths = knowledge_path("ontology/grammar").glob("*.toml")
    return {path.stem: Grammar(**tomllib.loads(path.read_text("utf-8"))) for path in paths}


def grammar(language: str) -> Grammar:
    return _grammars().get(language) or Grammar(conjunctions=["&"])
