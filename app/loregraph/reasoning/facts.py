"""Triples in memory, indexed on demand for joins."""

from collections.abc import Iterable, Sequence

from loregraph.store.terms import Term, Triple

Pair = tuple[Term, Term]
SUBJECT, OBJECT = 0, 1


class Facts:
    """Facts of its own over those of a `base`, which it never changes, so that one base serves many batches."""

    def __init__(self, triples: Iterable[Triple] = (), base: "Facts | None" = None) -> None:
        self._base = base
        self._pairs: dict[Term, dict[Pair, None]] = {}
        self._indexes: dict[tuple[Term, int], dict[Term, list[Term]]] = {}
        for predicate, pairs in by_predicate(triples).items():
            self.add(predicate, pairs)

    def add(self, predicate: Term, pairs: Iterable[Pair]) -> list[Pair]:
        """Returns those that are new."""
        known = self._pairs.setdefault(predicate, {})
        new = [pair for pair in dict.fromkeys(pairs) if pair not in known]
        if self._base and (inherited := self._base._pairs.get(predicate)):
            new = [pair for pair in new if pair not in inherited]
        known.update(dict.fromkeys(new))
        for side in (SUBJECT, OBJECT):
            if (predicate, side) in self._indexes:
                _extend(self._indexes[predicate, side], new, side)
        return new

    def layers(self, predicate: Term) -> list["Facts"]:
        """Those of this and its base that have the predicate."""
        return [facts for facts in (self, self._base) if facts and facts._pairs.get(predicate)]

    def own_pairs(self, predicate: Term) -> dict[Pair, None]:
        return self._pairs.get(predicate, {})

    def own_index(self, predicate: Term, side: int) -> dict[Term, list[Term]]:
        """From the terms on one side to those on the other."""
        if (predicate, side) not in self._indexes:
            self._indexes[predicate, side] = _extend({}, self.own_pairs(predicate), side)
        return self._indexes[predicate, side]

    def pairs(self, predicate: Term) -> list[Pair]:
        return [pair for layer in self.layers(predicate) for pair in layer.own_pairs(predicate)]

    def objects(self, subject: Term, predicate: Term) -> Sequence[Term]:
        return [o for layer in self.layers(predicate) for o in layer.own_index(predicate, SUBJECT).get(subject, ())]

    def __contains__(self, triple: Triple) -> bool:
        return any((triple[0], triple[2]) in layer.own_pairs(triple[1]) for layer in self.layers(triple[1]))


def by_predicate(triples: Iterable[Triple]) -> dict[Term, list[Pair]]:
    groups: dict[Term, list[Pair]] = {}
    for s, p, o in triples:
        if p in groups:
            groups[p].append((s, o))
        else:
            groups[p] = [(s, o)]
    return groups


def _extend(index: dict[Term, list[Term]], pairs: Iterable[Pair], side: int) -> dict[Term, list[Term]]:
    for pair in pairs:
        index.setdefault(pair[side], []).append(pair[1 - side])
    return index
