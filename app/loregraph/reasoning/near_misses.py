"""How near a rule comes to a conclusion."""

from itertools import islice
from typing import NamedTuple

from loregraph.reasoning.backward import Source, Values, compute, goal_of, unify
from loregraph.reasoning.joins import next_atom
from loregraph.reasoning.rules import Atom, Rule, is_builtin, is_ready
from loregraph.store.terms import Triple

_WAYS_KEPT = 10_000


class Attempt(NamedTuple):
    rule: Rule
    values: Values
    missing: list[Atom]

    @property
    def met(self) -> int:
        return len(self.rule.body) - len(self.missing)


def attempt(rule: Rule, head: Atom, conclusion: Triple, facts: Source) -> Attempt | None:
    """Meets the conditions in turn, and passes over each that cannot be met. None if the head says something else."""
    start = unify(head, conclusion, {})
    if start is None:
        return None
    ways, waiting, missing = [start], list(rule.body), []
    while waiting:
        waiting.remove(atom := next_atom(waiting, ways[0]))
        extended = (more for values in ways for more in _meeting(rule, atom, values, facts))
        if met := list(islice(extended, _WAYS_KEPT)):
            ways = met
        else:
            missing.append(atom)
    return Attempt(rule, ways[0], missing)


def _meeting(rule: Rule, atom: Atom, values: Values, facts: Source) -> list[Values]:
    if is_builtin(atom):
        return compute(rule, atom, values) if is_ready(atom, values) else []
    return [more for fact in facts(goal_of(atom, values)) if (more := unify(atom, fact, values)) is not None]
