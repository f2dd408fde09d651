"""Solves a rule's body over facts, a whole table of bindings at a time."""

from collections.abc import Callable, Container, Iterable, Sequence
from itertools import islice
from operator import itemgetter

from loregraph.reasoning.builtins import BUILTINS
from loregraph.reasoning.facts import OBJECT, SUBJECT, Facts, Pair
from loregraph.reasoning.rules import Atom, is_builtin, is_ready, is_variable
from loregraph.reasoning.values import TooMuchError
from loregraph.store.terms import Term

Row = tuple[Term, ...]


def next_atom(waiting: Sequence[Atom], bound: Container[Term]) -> Atom:
    """The best-bound one, which keeps the matches few."""

    def readiness(atom: Atom) -> tuple[int, int]:
        if is_builtin(atom):
            # An atom gives a variable its value before a built-in does, which then compares by value: 2 with 2.0.
            read_later = atom[1] not in bound and any(
                atom[1] in other[1:] for other in waiting if not is_builtin(other)
            )
            return (3 if is_ready(atom, bound) and not (is_variable(atom[1]) and read_later) else -1), 0
        joined = (atom[1] in bound) + (atom[2] in bound)
        return joined + (not is_variable(atom[1])) + (not is_variable(atom[2])), joined

    return waiting[0] if len(waiting) == 1 else max(waiting, key=readiness)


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

    def solve(self, atoms: Iterable[Atom], facts: Facts, most_rows: int) -> "Bindings":
        """Raises TooMuchError if a table on the way would have more rows than that."""
        table, waiting = self, list(atoms)
        while waiting and table.rows:
            atom = next_atom(waiting, table.columns)
            waiting.remove(atom)
            columns, rows = table._compute(atom) if is_builtin(atom) else table._join(atom, facts)
            table = Bindings(columns, list(islice(rows, most_rows + 1)))
            if len(table.rows) > most_rows:
                raise TooMuchError(f"its body matches in more than {most_rows:,} ways")
        return table

    def _compute(self, atom: Atom) -> tuple[list[Term], Iterable[Row]]:
        builtin, others = BUILTINS[atom[0]], [self.getter(argument) for argument in atom[2:]]
        if self.knows(atom[1]):
            first = self.getter(atom[1])
            return self.columns, (row for row in self.rows if builtin.holds(first(row), [get(row) for get in others]))
        rows = ((*row, value) for row in self.rows for value in builtin.results([get(row) for get in others]))
        return [*self.columns, atom[1]], rows

    def _join(self, atom: Atom, facts: Facts) -> tuple[list[Term], Iterable[Row]]:
        predicate, *arguments = atom
        layers = facts.layers(predicate)
        known = [side for side in (SUBJECT, OBJECT) if self.knows(arguments[side])]
        if len(known) == 2:
            paired = list(zip(self.rows, self.pairs(atom), strict=True))
            held = [layer.own_pairs(predicate) for layer in layers]
            return self.columns, [row for pairs in held for row, pair in paired if pair in pairs]
        if known:
            key = self.getter(arguments[known[0]])
            lookups = [layer.own_index(predicate, known[0]).get for layer in layers]
            rows = ((*row, other) for get in lookups for row in self.rows for other in get(key(row), ()))
            return [*self.columns, arguments[1 - known[0]]], rows
        apart = Bindings.matching(atom, facts.pairs(predicate))
        return self.columns + apart.columns, (row + other for row in self.rows for other in apart.rows)
