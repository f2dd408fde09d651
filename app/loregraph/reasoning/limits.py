"""Stops rules that never end, or that relate everything to everything."""

import sys
from collections import Counter

from loregraph.reasoning.rules import Rule, RunawayRuleError, computes_values
from loregraph.store.terms import LG, Term

MOST_STEPS = 10_000
"""Of computing a value from a computed one."""
_MOST_MATCHES = 2_000_000
_MATCHES_PER_FACT = 20
_MOST_COMPUTED_CHARACTERS = 50_000_000
_CHARACTERS_PER_FACT = 2000


class Budget:
    """What each rule may do in one run. It grows with the facts, so that size alone stops nothing."""

    def __init__(self, facts: int) -> None:
        self._matches = _MOST_MATCHES + _MATCHES_PER_FACT * facts
        self._characters = _MOST_COMPUTED_CHARACTERS + _CHARACTERS_PER_FACT * facts
        self._concluded: Counter[Term] = Counter()
        self._computed: Counter[Term] = Counter()
        self._steps: Counter[Term] = Counter()

    def matches(self, rule: Rule) -> int:
        return sys.maxsize - 1 if rule.kind == LG.StandingRule else self._matches

    def spend(self, rule: Rule, new: list[tuple[Term, Term]]) -> None:
        """For the new facts that a rule gave in one round."""
        self._concluded[rule.iri] += len(new)
        if self._concluded[rule.iri] > self.matches(rule):
            raise RunawayRuleError(rule, f"it concludes more than {self._matches:,} facts")
        if new and computes_values(rule):
            self._steps[rule.iri] += 1
            self._computed[rule.iri] += sum(len(value) for _, value in new)
            if self._steps[rule.iri] > MOST_STEPS or self._computed[rule.iri] > self._characters:
                raise RunawayRuleError(
                    rule, "it keeps computing new values from its own results. Bound it, as with swrlb:lessThan"
                )
