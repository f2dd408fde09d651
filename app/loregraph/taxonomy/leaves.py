"""Which topic each row of the placement weights stands for, once people have merged, banned and split topics.

A split does not change which documents a row wins. They are then shared among the parts, by the parts' seeds.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, vstack

from loregraph.taxonomy.curated import Curated
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.scheme import Label, Scheme
from loregraph.text.matrices import unit_rows
from loregraph.text.tokens import Array


@dataclass
class Division:
    leaf: int
    parts: list[int]
    """The leaves that share its documents. They come after all those that compete for documents."""
    seeds: csr_array
    """Parts by terms."""


@dataclass
class Leaves:
    topics: list[str]
    """Empty where a top topic is banned: its documents are left unplaced, rather than forced on other topics."""
    weights: csr_array
    typical: Array
    origins: list[str]
    """Two leaves of one origin have the same documents."""
    divisions: list[Division] = field(default_factory=list)


def divide(leaves: Array, vectors: csr_array, divisions: list[Division]) -> Array:
    """Hands the documents of divided leaves on to the parts, in place."""
    for division in divisions:
        if len(rows := np.flatnonzero(leaves == division.leaf)):
            leaves[rows] = np.array(division.parts)[(vectors[rows] @ division.seeds.T).toarray().argmax(axis=1)]
    return leaves


class Seeds:
    """The weights of the topics that people made by splitting."""

    def __init__(self, proposal: Scheme, weights: csr_array, decisions: Decisions, keys: list[str]) -> None:
        self._proposal, self._weights, self._decisions = proposal, weights, decisions
        number = {key: term for term, key in enumerate(keys)} if decisions.seeds else {}
        self._rows = {part: _row(seeds, number, len(keys)) for part, seeds in decisions.seeds.items()}

    def of(self, parts: list[str]) -> csr_array:
        return csr_array(vstack([self._rows[part] for part in parts], format="csr"))

    def route(self, label: Label, parts: list[str]) -> str:
        """By a topic's weights, or by a concept's terms."""
        rows = [row for row, path in enumerate(self._proposal.paths()) if label.id in path] if label.is_topic else []
        seeds = self.of(parts)
        fit = (seeds @ self._weights[rows].T if rows else seeds[:, label.terms]).sum(axis=1)
        return parts[int(np.argmax(fit))]

    def leaves(self, curated: Curated, typical: Array) -> Leaves:
        decisions, proposed = self._decisions, {label.id for label in self._proposal.labels}
        # Once the learner drops a topic that was split, its parts must win their documents for themselves.
        made = proposed | decisions.seeds.keys() | decisions.added
        alone = [part for topic, parts in sorted(decisions.parts.items()) if topic not in made for part in parts]
        weights = csr_array(vstack([self._weights, self.of(alone)], format="csr")) if alone else self._weights
        typical = np.append(typical, [np.median(typical) if len(typical) else 0.3] * len(alone)).astype(np.float32)
        competing = enumerate([*self._proposal.leaves, *alone])
        found = [(at, row, self._name([at]) if at in alone else str(row)) for row, at in competing]
        divisions = []
        # The list grows as it is read, since a part may have been split in its turn.
        for leaf, (topic, row, origin) in enumerate(found):
            split = self._nearest_split(curated, topic)
            if split and f"/{split}/" not in origin and (parts := self._open_parts(curated, split)):
                divisions.append(Division(leaf, list(range(len(found), len(found) + len(parts))), self.of(parts)))
                found += [(part, row, f"{origin}/{split}/{self._name(parts)}/{part}") for part in parts]
        rows = [row for _, row, _ in found]
        topics = [curated.holder(topic) or "" for topic, _, _ in found]
        return Leaves(topics, weights[rows], typical[rows], [origin for _, _, origin in found], divisions)

    def _nearest_split(self, curated: Curated, topic: str) -> str | None:
        options = (curated.successor(topic), *self._banned_above(curated, topic), curated.holder(topic))
        return next((at for at in options if at in self._decisions.parts), None)

    def _banned_above(self, curated: Curated, topic: str) -> list[str]:
        """Those that a banned topic's documents pass on their way up, unless it is one of their parts."""
        passed = [curated.successor(topic)]
        while passed[-1] in self._decisions.banned:
            at = passed[-1]
            above = self._decisions.parents.get(at) or [e.parent for e in self._proposal.edges if e.child == at]
            if not above or (parent := curated.successor(above[0])) in passed:
                break
            passed.append(parent)
        return passed[1:]

    def _open_parts(self, curated: Curated, split: str, passed: tuple[str, ...] = ()) -> list[str]:
        """Those that are still there, or that have parts which are."""

        def is_open(part: str) -> bool:
            successor = curated.successor(part)
            stands = curated.holder(part) == successor
            return stands or (successor not in passed and bool(self._open_parts(curated, successor, (*passed, split))))

        return list(filter(is_open, self._decisions.parts.get(split, ())))

    def _name(self, parts: list[str]) -> str:
        return " ".join(f"{part} {self._rows[part].sum():.6f}" for part in parts)


def _row(seeds: Mapping[str, float], number: Mapping[str, int], width: int) -> csr_array:
    cells = sorted((number[key], weight) for key, weight in seeds.items() if key in number)
    columns, weights = np.array([at for at, _ in cells], np.int32), np.array([w for _, w in cells], np.float32)
    return unit_rows(csr_array((weights, columns, [0, len(cells)]), shape=(1, width)))
