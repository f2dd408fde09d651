"""Forward chaining to a fixpoint. Each round looks only at what the last one added."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from loregraph.reasoning.crisp import CrispRules
from loregraph.reasoning.facts import Facts, Pair, by_predicate
from loregraph.reasoning.joins import Bindings
from loregraph.reasoning.limits import Budget
from loregraph.reasoning.rules import OVERRIDING, Atom, Rule, RunawayRuleError, is_builtin, is_crisp, runnable
from loregraph.reasoning.selection import RuleIndex, needs_of
from loregraph.reasoning.values import TooMuchError, canonical_triple
from loregraph.store.terms import LG, Term, Triple, is_iri

News = dict[Term, list[Pair]]
Conditions = dict[Term, list[int]]
"""For each subject, the columns of the crisp rules' conditions that it meets."""

# Their firings are many, and are the reason for no label.
_UNREPORTED = (LG.StandingRule, LG.InducedRule)


class Firing(NamedTuple):
    rule: Rule
    conclusion: Triple


@dataclass
class Closure:
    facts: Facts
    """What is needed for joins, which leaves out the properties that only crisp rules read."""
    derived: list[Triple] = field(default_factory=list)
    firings: list[Firing] = field(default_factory=list)
    """Each time a rule other than a standing or induced one reached a conclusion, new or not."""
    withheld: set[Triple] = field(default_factory=set)
    """The `lg:isClassified` triples that are vetoed or retracted, whether or not a rule would conclude them."""

    def fired_rules(self) -> list[Triple]:
        fired = ((conclusion[0], LG.firedRule, rule.iri) for rule, conclusion in self.firings if rule.is_recorded)
        return list(dict.fromkeys(fired))


class Relevance:
    """Keeps the triples that some rules could match, and those that vetoes depend on."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        needs = needs_of(rules)
        self._whole = {LG.vetoed, *OVERRIDING, *(predicate for predicate, value in needs if value is None)}
        self._values: dict[Term, set[Term | None]] = defaultdict(set)
        for predicate, value in needs:
            self._values[predicate].add(value)

    def __call__(self, triples: Iterable[Triple]) -> list[Triple]:
        whole, values = self._whole, self._values
        read = (t if t[2][0] == "<" else canonical_triple(t) for t in triples if t[1] in values or t[1] in whole)
        return [t for t in read if t[1] in whole or t[2] in values[t[1]]]


class Reasoner:
    """Runs the enabled ones of some rules."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = [runnable(rule) for rule in rules if rule.enabled]
        self.relevant = Relevance(self.rules)
        crisp: list[Rule] = []
        self._general: list[Rule] = []
        for rule in self.rules:
            (crisp if is_crisp(rule) else self._general).append(rule)
        self._crisp = CrispRules(crisp)
        self._unconditional = [rule for rule in self._general if all(map(is_builtin, rule.body))]
        sides = [rule.body for rule in self._general] + [rule.head for rule in self.rules]
        joined = {LG.vetoed, *OVERRIDING, *(atom[0] for atoms in sides for atom in atoms)}
        self._only_tested = {
            predicate: columns
            for predicate, columns in self._crisp.columns.items()
            if predicate not in joined and all(map(is_iri, columns))
        }

    @cached_property
    def _vetoing(self) -> "Reasoner | None":
        if any(atom[0] == LG.vetoed for rule in self.rules for atom in rule.head):
            return Reasoner(RuleIndex(self.rules).leading_to(LG.vetoed))
        return None

    def close(
        self, triples: Collection[Triple], base: Facts | None = None, blocked: AbstractSet[Triple] = frozenset()
    ) -> Closure:
        """What follows from the triples and a `base` that is closed already. Nothing `blocked` is concluded or used.

        Vetoes are settled first, as if there were none, so that they cannot undo one another.
        """
        closure, news, tested = self._take_in(triples, base)
        if vetoing := self._vetoing:
            first = vetoing._run(*vetoing._take_in(triples, base), base, blocked)
            closure.derived = [triple for triple in first.derived if triple[1] == LG.vetoed]
            closure.firings = [firing for firing in first.firings if firing.conclusion[1] == LG.vetoed]
            news.setdefault(LG.vetoed, []).extend(closure.facts.add(LG.vetoed, first.facts.pairs(LG.vetoed)))
        vetoed = {
            (item, LG.isClassified, label)
            for item, label in closure.facts.pairs(LG.vetoed)
            if not any((item, predicate, label) in closure.facts for predicate in OVERRIDING)
        }
        closure.withheld = vetoed.union(triple for triple in blocked if triple[1] == LG.isClassified)
        return self._run(closure, news, tested, base, vetoed.union(blocked) if vetoed else blocked)

    def _take_in(self, triples: Iterable[Triple], base: Facts | None) -> tuple[Closure, News, Conditions]:
        """Most triples give an item's terms, which only crisp rules read, and so they go straight to the matrix."""
        tested: Conditions = defaultdict(list)
        others, columns_of = [], self._only_tested.get
        for s, p, o in triples:
            if (columns := columns_of(p)) is None:
                others.append((s, p, o))
            elif (column := columns.get(o)) is not None:
                tested[s].append(column)
        facts = Facts(base=base)
        news = {p: facts.add(p, pairs) for p, pairs in by_predicate(self.relevant(others)).items()}
        return Closure(facts), news, tested

    def _run(
        self, closure: Closure, news: News, tested: Conditions, base: Facts | None, blocked: AbstractSet[Triple]
    ) -> Closure:
        budget = Budget(sum(map(len, news.values())) + sum(map(len, tested.values())))
        met: Conditions = {}
        # By the rule's IRI, since hashing a whole rule would cost more than firing it.
        fired = {(rule.iri, conclusion): rule for rule, conclusion in closure.firings}
        unconditional = self._unconditional if base is None else []

        def conclude(predicate: Term, pairs: list[Pair]) -> list[Pair]:
            allowed = [pair for pair in pairs if (pair[0], predicate, pair[1]) not in blocked] if blocked else pairs
            new = closure.facts.add(predicate, allowed)
            closure.derived += [(s, predicate, o) for s, o in new]
            added[predicate] += new
            return new

        while unconditional or tested or any(news.values()):
            added: News = defaultdict(list)
            concluded: News = defaultdict(list)
            for subject, rule in self._fire_crisp(news, tested, met, base):
                for predicate, _, value in rule.head:
                    concluded[predicate].append((subject, value))
                    if rule.kind not in _UNREPORTED:
                        fired[rule.iri, (subject, predicate, value)] = rule
            for predicate, pairs in concluded.items():
                conclude(predicate, pairs)
            for rule, table in self._fire_general(news, unconditional, closure.facts, budget):
                for atom in rule.head:
                    # RDF can say nothing of a value.
                    pairs = [pair for pair in table.pairs(atom) if pair[0][0] == "<"]
                    budget.spend(rule, conclude(atom[0], pairs))
                    if rule.kind not in _UNREPORTED:
                        fired.update(((rule.iri, (s, atom[0], o)), rule) for s, o in dict.fromkeys(pairs))
            news, tested, unconditional = added, {}, []
        closure.firings = [Firing(rule, triple) for (_, triple), rule in fired.items() if triple not in blocked]
        return closure

    def _fire_crisp(
        self, news: News, tested: Conditions, met: Conditions, base: Facts | None
    ) -> Iterator[tuple[Term, Rule]]:
        """`met` keeps, between rounds, the conditions that each subject meets."""
        changed = defaultdict(list, tested)
        for predicate, columns in self._crisp.columns.items():
            for subject, value in news.get(predicate, ()):
                if (column := columns.get(value)) is not None:
                    changed[subject].append(column)
        for subject, new in changed.items():
            new += met.get(subject) or self._met_in(base, subject)
        met.update(changed)
        if changed:
            subjects, rules = list(changed), self._crisp.rules
            rows, fired = self._crisp.fire(self._crisp.matrix(list(changed.values())))
            yield from ((subjects[row], rules[rule]) for row, rule in zip(rows.tolist(), fired.tolist(), strict=True))

    def _met_in(self, base: Facts | None, subject: Term) -> list[int]:
        if base is None:
            return []
        columns = self._crisp.columns
        return [columns[p][value] for p in columns for value in base.objects(subject, p) if value in columns[p]]

    def _fire_general(
        self, news: News, unconditional: list[Rule], facts: Facts, budget: Budget
    ) -> Iterator[tuple[Rule, Bindings]]:
        for rule, start, rest in self._starts(news, unconditional):
            try:
                table = start.solve(rest, facts, budget.matches(rule))
            except TooMuchError as error:
                raise RunawayRuleError(rule, error) from None
            if table.rows:
                yield rule, table

    def _starts(self, news: News, unconditional: list[Rule]) -> Iterator[tuple[Rule, Bindings, Sequence[Atom]]]:
        """Each atom that news match, as a table, with the rest of its body."""
        yield from ((rule, Bindings([], [()]), rule.body) for rule in unconditional)
        for rule in self._general:
            for at, atom in enumerate(rule.body):
                if news.get(atom[0]) and not is_builtin(atom):
                    yield rule, Bindings.matching(atom, news[atom[0]]), rule.body[:at] + rule.body[at + 1 :]
