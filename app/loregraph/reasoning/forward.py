"""Forward chaining to a fixpoint. Each round looks only at what the last one added."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from typing import NamedTuple

from loregraph.reasoning.crisp import CrispRules, is_crisp
from loregraph.reasoning.facts import Facts, Pair, by_predicate
from loregraph.reasoning.joins import Bindings
from loregraph.reasoning.rules import Rule
from loregraph.store.terms import LG, Term, Triple

News = dict[Term, list[Pair]]


class Firing(NamedTuple):
    rule: Rule
    conclusion: Triple


@dataclass
class Closure:
    facts: Facts
    derived: list[Triple] = field(default_factory=list)
    firings: list[Firing] = field(default_factory=list)
    """Each time a rule other than a standing one reached a conclusion, new or not."""


class Reasoner:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = rules
        self._crisp = CrispRules([rule for rule in rules if is_crisp(rule)])
        self._general = [rule for rule in rules if not is_crisp(rule)]
        self._wanted: dict[Term, set[Term]] = defaultdict(set)
        for predicate, *arguments in (atom for rule in rules for atom in rule.body):
            self._wanted[predicate].add("?" if arguments[-1][0] == "?" else arguments[-1])

    def relevant(self, triples: Iterable[Triple]) -> list[Triple]:
        """Those that some rule's body could match."""
        wanted = self._wanted
        return [t for t in triples if t[1] in wanted and ("?" in wanted[t[1]] or t[2] in wanted[t[1]])]

    def close(
        self, triples: Iterable[Triple], base: Facts | None = None, blocked: AbstractSet[Triple] = frozenset()
    ) -> Closure:
        """What follows from the triples and a `base` that is closed already. Nothing `blocked` is concluded or used."""
        closure = Closure(Facts(base=base))
        news = {p: closure.facts.add(p, pairs) for p, pairs in by_predicate(self.relevant(triples)).items()}
        met: dict[Term, list[int]] = {}
        fired: dict[Firing, None] = {}
        unconditional = [(rule, Bindings([], [()])) for rule in self._general if not rule.body and base is None]
        while unconditional or any(news.values()):
            concluded: News = defaultdict(list)
            for subject, rule in self._fire_crisp(news, met, base):
                for predicate, _, value in rule.head:
                    concluded[predicate].append((subject, value))
                    fired[Firing(rule, (subject, predicate, value))] = None
            for rule, table in (*unconditional, *self._fire_general(news, closure.facts)):
                for atom in rule.head:
                    pairs = table.pairs(atom)
                    concluded[atom[0]] += pairs
                    if rule.kind != LG.StandingRule:
                        fired.update((Firing(rule, (s, atom[0], o)), None) for s, o in pairs)
            news, unconditional = {}, []
            for p, pairs in concluded.items():
                allowed = [pair for pair in pairs if (pair[0], p, pair[1]) not in blocked] if blocked else pairs
                news[p] = closure.facts.add(p, allowed)
                closure.derived += [(s, p, o) for s, o in news[p]]
        closure.firings = [firing for firing in fired if firing.conclusion not in blocked]
        return closure

    def _fire_crisp(self, news: News, met: dict[Term, list[int]], base: Facts | None) -> Iterator[tuple[Term, Rule]]:
        """`met` keeps, between rounds, the conditions that each subject meets."""
        changed: dict[Term, list[int]] = {}
        for predicate, columns in self._crisp.columns.items():
            for subject, value in news.get(predicate, ()):
                if (column := columns.get(value)) is not None:
                    if subject not in changed:
                        changed[subject] = met.get(subject) or met.setdefault(subject, self._met_in(base, subject))
                    changed[subject].append(column)
        if changed:
            subjects, rules = list(changed), self._crisp.rules
            rows, fired = self._crisp.fire(self._crisp.matrix(list(changed.values())))
            yield from ((subjects[row], rules[rule]) for row, rule in zip(rows.tolist(), fired.tolist(), strict=True))

    def _met_in(self, base: Facts | None, subject: Term) -> list[int]:
        if base is None:
            return []
        columns = self._crisp.columns
        return [columns[p][value] for p in columns for value in base.objects(subject, p) if value in columns[p]]

    def _fire_general(self, news: News, facts: Facts) -> Iterator[tuple[Rule, Bindings]]:
        for rule in self._general:
            for at, atom in enumerate(rule.body):
                if news.get(atom[0]):
                    table = Bindings.matching(atom, news[atom[0]]).solve(rule.body[:at] + rule.body[at + 1 :], facts)
                    if table.rows:
                        yield rule, table
