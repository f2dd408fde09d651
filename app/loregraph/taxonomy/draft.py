"""A scheme while it is being put together."""

from collections.abc import Iterable

import numpy as np

from loregraph.taxonomy.concepts import Concepts
from loregraph.taxonomy.hierarchy import Hierarchy
from loregraph.taxonomy.homes import Homes
from loregraph.taxonomy.scheme import Basis, Edge, Label
from loregraph.taxonomy.topics import Topic
from loregraph.text.grammar import grammar
from loregraph.text.matrices import unit


class Draft:
    """It starts with the topics. A topic that is named after one concept takes that concept's place."""

    def __init__(self, concepts: Concepts, root: Topic) -> None:
        self.concepts, self.hierarchy = concepts, Hierarchy()
        self.labels: dict[str, Label] = {}
        self.top: dict[str, str | None] = {}
        """The top topic that each label is under, or is to go under."""
        self.settled: set[str] = set()
        """The labels that keep the parents that they had."""
        self.doubtful: set[str] = set()
        """The concepts that stay only if they join a group."""
        self.general_id = concepts.collection.mint("group", "general")
        for path in root.paths():
            self._add_topic(path)
        self.homes = Homes(root, concepts)
        self.home = {label.id: self.homes.of(at) for at, label in enumerate(concepts.labels)}
        for label in concepts.labels:
            if label.id not in self.labels:
                self.add(label, home.path[0] if (home := self.home[label.id]) else None)

    def _add_topic(self, path: list[Topic]) -> None:
        topic, collection = path[-1], self.concepts.collection
        term = topic.terms[0] if len(topic.terms) == 1 else None
        term = collection.term_of_key.get(topic.name.lower()) if topic.sense and not topic.id else term
        if term in self.concepts.of_term and topic.id in ("", self.concepts.labels[self.concepts.of_term[term]].id):
            label = self.concepts.labels[self.concepts.of_term[term]]
            label.synonyms = [n for n in [label.name, *label.synonyms] if n.casefold() != topic.name.casefold()]
            label.name, label.sense, label.is_topic = topic.name, topic.sense or label.sense, True
        elif term in collection.term_ids and term not in self.concepts.of_term:
            label = Label(collection.term_ids[term], topic.name, True, [term], sense=topic.sense)
        else:
            label = Label(topic.id or collection.mint("topic", topic.name), topic.name, True, sense=topic.sense)
        topic.id = label.id
        self.add(label, path[0].id)
        if len(path) > 1:
            # How well the subtopic's documents fit the rest of the topic's.
            own, all_ = (collection.points[at.members].mean(axis=0) for at in (topic, path[-2]))
            likeness = float(np.prod(unit(np.array([own, all_])), axis=0).sum().clip(0, 1))
            self.hierarchy.link(Edge(topic.id, path[-2].id, [Basis.TOPIC.value], round(likeness, 2)))

    def add(self, label: Label, top: str | None) -> None:
        self.labels[label.id], self.top[label.id] = label, top

    def general(self) -> str:
        """The top concept for what belongs to no one topic."""
        if self.general_id not in self.labels:
            self.add(Label(self.general_id, grammar(self.concepts.collection.vocabulary.language).general), None)
        return self.general_id

    def drop(self, ids: Iterable[str]) -> None:
        gone = set(ids)
        self.labels = {id: label for id, label in self.labels.items() if id not in gone}
        for child, parents in list(self.hierarchy.parents.items()):
            for parent in list(parents) if child in gone else gone.intersection(parents):
                self.hierarchy.unlink(child, parent)

    def roots(self) -> list[Label]:
        """The concepts and groups that have no parent yet."""
        placed = self.hierarchy.parents.keys() | {self.general_id}
        return [label for id, label in self.labels.items() if not label.is_topic and id not in placed]

    def may_hold(self, parent: str, child: str) -> bool:
        """An item gets a label's ancestors too, so a parent must not drag its child into another subject."""
        return not self.homes.is_divided or (self.top[parent] == self.top[child] is not None)
