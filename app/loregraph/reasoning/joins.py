"""Solves a rule's body over facts, a whole table of bindings at a time."""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter

from loregraph.reasoning.facts import OBJECT, SUBJECT, Facts, Pair
from loregraph.reasoning.rules import Atom, is_variable
from loregraph.store.terms import Term

Row = tuple[Term, ...]


class Bindings:
    """A table with a column for each variable."""

    def __init__(self, columns: list[Term], rows: Sequence[Row]) -> None:
        self.columns, self.rows = columns, rows

    @classmethod
    def matching(cls, atom: Atom, pairs: Iterable[Pair]) -> "Bindings":
        _, first, second = atom
        if first == second and is_variable(first):
            return cls([first], [(s,) for s, o in pairs if s == o])
        if is_variable(first) and is_variable(second):
            return cls([first, second], list(pairs))
        if is_variable(first):
            return cls([first], [(s,) for s, o in pairs if o == second])
        if is_variable(second):
            return cls([second], [(o,) for s, o in pairs if s == first])
        return cls([], [() for pair in pairs if pair == (first, second)])

    def knows(self, argument: Term) -> bool:
        return not is_variable(argument) or argument in self.columns

    def getter(self, argument: Term) -> Callable[[Row], Term]:
        return itemgetter(self.columns.index(argument)) if is_variable(argument) else lambda row: argument

    def pairs(self, atom: Atom) -> list[Pair]:
        """The atom's two arguments in each row."""
        return list(zip(*(map(self.getter(argument), self.rows) for argument in atom[1:]), strict=True))

    def solve(self, atoms: Iterable[Atom], facts: Facts) -> "Bindings":
        """Joins the best-bound atom next, which keeps the table small."""
        table, waiting = self, list(atoms)
        while waiting and table.rows:
            atom = max(waiting, key=table.readiness)
            waiting.remove(atom)
            table = table.join(atom, facts)
        return table

    def readiness(self, atom: Atom) -> tuple[int, int]:
        return sum(map(self.knows, atom[1:])), sum(argument in self.columns for argument in atom[1:])

    def join(self, atom: Atom, facts: Facts) -> "Bindings":
        predicate, *arguments = atom
        layers = facts.layers(predicate)
        known = [side for side in (SUBJECT, OBJECT) if self.knows(arguments[side])]
        if len(known) == 2:
            paired = list(zip(self.rows, self.pairs(atom), strict=True))
            held = [layer.own_pairs(predicate) for layer in layers]
            return Bindings(self.columns, [row for pairs in held for row, pair in paired if pair in pairs])
        if known:
            key = self.getter(arguments[known[0]])
            lookups = [layer.own_index(predicate, known[0]).get for layer in layers]
            rows = [(*row, other) for get in lookups for row in self.rows for other in get(key(row), ())]
            return Bindings([*self.columns, arguments[1 - known[0]]], rows)
        apart = Bindings.matching(atom, facts.pairs(predicate))
        return Bindings(self.columns + apart.columns, [row + other for row in self.rows for other in apart.rows])
