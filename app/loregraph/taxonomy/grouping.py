"""Puts the concepts that are still without a parent into named groups, level by level."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from loregraph.taxonomy import metric
from loregraph.taxonomy.decisions import Decisions
from loregraph.taxonomy.draft import Draft
from loregraph.taxonomy.group_names import LEAST_MEMBERS, GroupName, GroupNamer
from loregraph.taxonomy.groups import MOST_CLUSTERED, Pair, metric_from, nested_clusters
from loregraph.taxonomy.kinds import KindFinder
from loregraph.taxonomy.pair_features import NAMES, PairFeatures
from loregraph.taxonomy.scheme import Basis, Edge, Label
from loregraph.text.matrices import ones_at
from loregraph.text.tokens import Array

_LEVELS = 2
_MOST_SIBLINGS = 8
_CONFIDENCE = {Basis.WORDNET: 0.75, Basis.PATTERN: 0.65}


class Grouper:
    def __init__(self, draft: Draft, kinds: KindFinder, decisions: Decisions, learns: bool) -> None:
        self._draft, self._concepts, self._decisions = draft, draft.concepts, decisions
        self.features, self._namer = PairFeatures(draft.concepts), GroupNamer(draft.concepts, kinds.statements)
        self._inside = {id: [at] for id, at in draft.concepts.number.items()}
        """The concepts that stand for each label in distances."""
        self._by_name = {
            name.casefold(): label for label in draft.labels.values() for name in (*label.synonyms, label.name)
        }
        self._learns, self.metric = learns, metric.plain_metric(len(NAMES))

    def group(self) -> None:
        """Each level's groups train the metric for the next."""
        for level in range(_LEVELS):
            self.metric = self.learn_metric() if self._learns else self.metric
            by_top = defaultdict(list)
            for label in self._draft.roots():
                if (self._draft.top[label.id] or not self._draft.homes.is_divided) and label.id in self._inside:
                    by_top[self._draft.top[label.id] if self._draft.homes.is_divided else None].append(label)
            for roots in by_top.values():
                self._group(roots[-MOST_CLUSTERED:] if level else roots[:MOST_CLUSTERED])

    def learn_metric(self) -> Array:
        families = defaultdict(list)
        for edge in self._draft.hierarchy.edges():
            if edge.is_a and edge.child in self._concepts.number:
                families[edge.parent].append(self._concepts.number[edge.child])
        return metric_from(self.features, families.values(), dict(self.curated_pairs()))

    def curated_pairs(self) -> Iterator[tuple[Pair, bool]]:
        """A label is apart from the siblings that people took it from, and with those that they gave it."""
        decisions, hierarchy, number = self._decisions, self._draft.hierarchy, self._concepts.number
        given = {(child, parent) for child, parents in decisions.parents.items() for parent in parents}
        taken = {(child, parent) for child in decisions.moved for parent in hierarchy.parents.get(child, ())}
        taken = (taken | decisions.unlinked) - given
        children = hierarchy.children()
        for child, parent in sorted(given):
            children[parent].insert(0, child)
        for links, apart in ((taken, True), (given, False)):
            for child, parent in sorted(links):
                siblings = [id for id in children[parent] if id in number and id != child and (id, parent) not in taken]
                if child in number:
                    yield from (((number[child], number[id]), apart) for id in siblings[:_MOST_SIBLINGS])
        yield from (((number[a], number[b]), False) for a, b in decisions.merged.items() if a in number and b in number)

    def distances(self, labels: list[Label]) -> Array:
        """A group is as far from another as their members are on average."""
        members = np.unique([at for label in labels for at in self._inside[label.id]])
        between = metric.distances(self.features.among(members), self.metric)
        means = ones_at([np.searchsorted(members, self._inside[label.id]) for label in labels], len(members)).toarray()
        means /= means.sum(axis=1, keepdims=True)
        return np.asarray(means @ between @ means.T * (1 - np.eye(len(labels), dtype=np.float32)))

    def _group(self, roots: list[Label]) -> None:
        if len(roots) < 2 * LEAST_MEMBERS:
            return
        # Short texts choose senses less well, so that three members may share a hypernym by accident.
        least = LEAST_MEMBERS + (not self._draft.homes.is_divided)
        for cluster in nested_clusters(self.distances(roots), np.arange(len(roots)), LEAST_MEMBERS):
            free = [roots[at] for at in cluster.tolist() if roots[at].id not in self._draft.hierarchy.parents]
            if (
                (named := self._namer.name(free))
                and len(named.members) >= least
                and (parent := self._parent_for(named))
            ):
                for child, basis in named.members.items():
                    edge = Edge(child, parent.id, [Basis.CLUSTER.value, basis.value], _CONFIDENCE[basis], is_a=True)
                    if self._draft.hierarchy.link(edge) and not parent.terms:
                        self._inside.setdefault(parent.id, []).extend(self._inside[child][:3])

    def _parent_for(self, named: GroupName) -> Label | None:
        """The label that has the name, if it may hold the members; else a new one."""
        draft, first = self._draft, next(iter(named.members))
        name, top = named.name, draft.top[first]
        if (known := self._by_name.get(name.casefold())) and known.id in draft.labels:
            if known.id in draft.doubtful and known.id not in draft.hierarchy.children():
                if not self._concepts.is_vouched(self._concepts.number[known.id]):
                    return None
                draft.top[known.id], draft.home[known.id] = top, None
                draft.doubtful.remove(known.id)
            if draft.may_hold(known.id, first):
                return known
            if top is None or not draft.homes.is_divided:
                return None
            name = f"{name} ({draft.labels[top].name})"
        if name.casefold() not in self._by_name or self._by_name[name.casefold()].id not in draft.labels:
            label = Label(self._concepts.collection.mint("group", name), name, sense=named.sense)
            if label.id in self._decisions.banned:
                return None
            self._by_name[name.casefold()] = label
            draft.add(label, top)
        return self._by_name[name.casefold()]
