"""Works out how a topic's subtopics, concepts and items divide among new topics."""

from dataclasses import dataclass

import numpy as np

from loregraph.enrichers.base import Batch
from loregraph.enrichers.terms import TermsModel, use_of
from loregraph.errors import UsageError
from loregraph.operations.curating.editor import Editor
from loregraph.operations.lookups import subjects
from loregraph.reasoning.new_words import WordFinder
from loregraph.store.items import read_items
from loregraph.store.terms import LG, Term
from loregraph.taxonomy.splitting import seed_weights, split_groups
from loregraph.text import languages
from loregraph.text.matrices import ones_at
from loregraph.text.tokens import Array
from loregraph.text.vocabulary import TITLE_WEIGHT


@dataclass
class Part:
    name: str
    subtopic: Term | None
    """One that is there already, and serves as the part."""
    children: list[Term]
    seeds: str
    """A line for each term, with its weight and its key."""


class TopicParts:
    def __init__(self, editor: Editor, terms: TermsModel, topic: Term, subtopics: list[Term]) -> None:
        self._editor, self._terms, self._topic = editor, terms, topic
        edition = editor.edition
        # A topic that a person made has no items but those of the labels under it.
        members = sorted(subjects(edition, LG.inTopic, topic) or subjects(edition, LG.isClassified, topic))
        batch = Batch(
            read_items([t for item in members for t in edition.stated(item)]), edition.classifier.model_of, []
        )
        self._row = {item.iri: row for row, item in enumerate(batch.items)}
        self._subtopics = {at: rows for at in subtopics if (rows := self._rows(LG.inTopic, at))}
        taken = set().union(*self._subtopics.values())
        self._groups = [*self._subtopics.values(), *([row] for row in self._row.values() if row not in taken)]
        self._batch = batch

    def divide(self, names: list[str], count: int) -> list[Part]:
        editor, topic = self._editor, self._topic
        if len(self._groups) < count:
            raise UsageError(
                f"{editor.quoted(topic)} cannot be split into {count} parts:"
                f" its subtopics and its own items number only {len(self._groups)}."
            )
        groups = ones_at(self._groups, len(self._row)) @ use_of(self._batch)[1].vectors
        called = {editor.name(at).casefold(): group for group, at in enumerate(self._subtopics)}
        pinned = {called[name.casefold()]: part for part, name in enumerate(names) if name.casefold() in called}
        starts = [*map(self._suggested_by, names), *[None] * (count - len(names))]
        for group, part in pinned.items():
            starts[part] = groups[[group]].toarray()[0]
        unknown = [name for name, start in zip(names, starts, strict=False) if start is None]
        if unknown and sum(start is None for start in starts) > 1:
            raise UsageError(
                f"No item of {editor.quoted(topic)} stands out by the words of “{unknown[0]}”, so it cannot be told"
                " which belong there. Use a name that the texts use, or none, and rename the part afterwards."
            )
        part_of_group = split_groups(groups, starts, pinned)
        seeds = seed_weights(groups, part_of_group)
        part_of = self._children(part_of_group)
        serving = {part: list(self._subtopics)[group] for group, part in pinned.items()}
        for group, subtopic in enumerate(self._subtopics):
            if (part := int(part_of_group[group])) >= len(names) and np.count_nonzero(part_of_group == part) == 1:
                serving[part] = subtopic
        taken = {name.casefold() for name in (*names, *called, *map(editor.name, {topic, *editor.siblings(topic)}))}
        parts = []
        for part in range(count):
            row = seeds[[part]]
            order = np.argsort(-row.data, kind="stable")
            weighted = list(zip(row.indices[order].tolist(), row.data[order].tolist(), strict=True))
            own = np.flatnonzero(part_of_group == part).tolist()
            name = names[part] if part < len(names) else "" if part in serving else self._name(own, weighted, taken)
            children = [child for child, its in part_of.items() if its == part and child not in serving.values()]
            lines = "\n".join(f"{weight:.3f} {self._terms.keys[term]}" for term, weight in weighted)
            parts.append(Part(name, serving.get(part), children, lines))
        return parts

    def _rows(self, predicate: Term, label: Term) -> list[int]:
        items = subjects(self._editor.edition, predicate, label)
        return sorted(self._row[item] for item in items if item in self._row)

    def _suggested_by(self, name: str) -> Array | None:
        """What sets the items that use the name, or else its words, apart from the topic's others."""
        tokens, use = use_of(self._batch)
        words = [word for word in name.lower().split() if word not in languages.function_words(self._terms.language)]
        for phrases in filter(None, ([name], words)):
            counts = WordFinder(phrases).mentions(tokens).counts(tokens, len(phrases), TITLE_WEIGHT).toarray()
            # A word that all the items have, as "planets" in "Inner planets", tells nothing.
            rarity = np.log((len(counts) + 1) / (np.count_nonzero(counts, axis=0) + 0.5))
            if (weights := np.log1p(counts) @ rarity).any():
                direction: Array = np.maximum((weights / weights.sum() - 1 / len(weights)) @ use.vectors, 0)
                if direction.max() > 1e-6:
                    return direction
        return None

    def _children(self, part_of_group: Array) -> dict[Term, int]:
        """A label goes where most of its items do, or else to the largest part."""
        part_of_row = np.zeros(len(self._row), np.int64)
        for rows, part in zip(self._groups, part_of_group, strict=True):
            part_of_row[rows] = part
        found = {}
        for child in self._editor.children(self._topic):
            rows = self._subtopics.get(child) or self._rows(LG.isClassified, child)
            found[child] = int(np.bincount(part_of_row[rows] if rows else part_of_row).argmax())
        return found

    def _name(self, groups: list[int], weighted: list[tuple[int, float]], taken: set[str]) -> str:
        """After its two subtopics, or else the concept that best sets it apart and that names no topic nearby."""
        terms = self._terms
        subtopics = [self._editor.name(at) for group, at in enumerate(self._subtopics) if group in groups]
        joined = " and ".join(subtopics)
        is_pair = len(subtopics) == len(groups) == 2 and joined.count(" and ") == 1 and terms.language == "en"
        rows = [row for group in groups for row in self._groups[group]]
        spread = np.bincount(use_of(self._batch)[1].vectors[rows].indices, minlength=len(terms.names))
        ranked = sorted(weighted, key=lambda at: (at[0] >= terms.concept_count, -at[1] * spread[at[0]]))
        options = [*[joined] * is_pair, *(terms.headings[term] for term, _ in ranked)]
        name = next((name for name in options if name.casefold() not in taken), None)
        if name is None:
            raise UsageError(f"No terms set the items of {self._editor.quoted(self._topic)} apart from each other.")
        taken.add(name.casefold())
        return name[0].upper() + name[1:] if name.split()[0].islower() else name
