"""Finds the rules that a goal needs."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from loregraph.reasoning.rules import Atom, Rule, is_builtin, is_variable
from loregraph.store.terms import Term

Need = tuple[Term, Term | None]
"""A predicate, and its value or None for any."""


def need_of(atom: Atom) -> Need:
    return atom[0], None if is_variable(atom[2]) else atom[2]


def needs_of(rules: Iterable[Rule]) -> set[Need]:
    return {need_of(atom) for rule in rules for atom in rule.body if not is_builtin(atom)}


class RuleIndex:
    """Rules by the atoms of their heads."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self._heads: dict[Term, dict[Term | None, list[tuple[Rule, Atom]]]] = defaultdict(dict)
        for rule in rules:
            for atom in rule.head:
                self._heads[atom[0]].setdefault(need_of(atom)[1], []).append((rule, atom))

    @property
    def predicates(self) -> Iterable[Term]:
        return self._heads.keys()

    def concluding(self, predicate: Term, value: Term | None) -> list[tuple[Rule, Atom]]:
        by_value = self._heads.get(predicate, {})
        if value is None:
            return [head for heads in by_value.values() for head in heads]
        return by_value.get(value, []) + by_value.get(None, [])

    def leading_to(self, *predicates: Term) -> list[Rule]:
        """Those that conclude the predicates, those that conclude what they read, and so on. In their order."""
        chosen: set[Rule] = set()
        seen: set[Need] = set()
        needs: set[Need] = {(predicate, None) for predicate in predicates}
        while needs:
            seen |= needs
            new = {rule for need in needs for rule, _ in self.concluding(*need)} - chosen
            chosen |= new
            needs = needs_of(new) - seen
        return [rule for rule in self.rules if rule in chosen]
