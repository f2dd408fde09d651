"""Backward chaining: answers a goal with only the rules and facts that it needs.

Each goal has a table of its answers, and whatever needs the goal waits on that table. So a goal is solved once,
and one that depends on itself ends when its table stops growing.
"""

from collections import deque
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from loregraph.reasoning.builtins import BUILTINS
from loregraph.reasoning.joins import next_atom
from loregraph.reasoning.rules import (
    AXIOM,
    OVERRIDING,
    Atom,
    Rule,
    RunawayRuleError,
    as_triple,
    is_builtin,
    is_crisp,
    is_variable,
    runnable,
)
from loregraph.reasoning.selection import RuleIndex
from loregraph.reasoning.values import TooMuchError
from loregraph.store.terms import LG, Term, Triple, is_iri

Goal = tuple[Term | None, Term, Term | None]
"""A triple, with None for what is asked."""
Source = Callable[[Goal], Iterable[Triple]]
Values = dict[Term, Term]
Heads = list[tuple[Rule, Atom]]


class Derivation(NamedTuple):
    rule: Rule
    values: Values


def goal_of(atom: Atom, values: Values) -> Goal:
    s, p, o = as_triple(atom, values)
    return None if is_variable(s) else s, p, None if is_variable(o) else o


def unify(atom: Atom, fact: Goal, values: Values) -> Values | None:
    """The values, extended so that the atom says what the fact does. None if it cannot."""
    values = dict(values)
    for argument, term in ((atom[1], fact[0]), (atom[2], fact[2])):
        if term is not None and term != (values.setdefault(argument, term) if is_variable(argument) else argument):
            return None
    return values


def compute(rule: Rule, atom: Atom, values: Values) -> list[Values]:
    """The ways in which a built-in holds."""
    first, *others = (values.get(argument, argument) for argument in atom[1:])
    try:
        if is_variable(first):
            return [values | {first: result} for result in BUILTINS[atom[0]].results(others)]
        return [values] if BUILTINS[atom[0]].holds(first, others) else []
    except TooMuchError as error:
        raise RunawayRuleError(rule, error) from None


class Program:
    """The enabled ones of some rules, indexed for backward chaining. It can serve many provers."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self.index = RuleIndex([runnable(rule) for rule in rules if rule.enabled])
        self._by_condition: dict[Term, tuple[Heads, dict[Term, dict[Term, Heads]]]] = {}

    def by_condition(self, predicate: Term) -> tuple[Heads, dict[Term, dict[Term, Heads]]]:
        """The general rules that conclude it, and the crisp ones by the property and value that they test first."""
        if predicate not in self._by_condition:
            general: Heads = []
            crisp: dict[Term, dict[Term, Heads]] = {}
            for rule, head in self.index.concluding(predicate, None):
                if is_crisp(rule):
                    crisp.setdefault(rule.body[0][0], {}).setdefault(rule.body[0][2], []).append((rule, head))
                else:
                    general.append((rule, head))
            self._by_condition[predicate] = general, crisp
        return self._by_condition[predicate]

    @cached_property
    def records(self) -> tuple["Program", "Program"]:
        """Rules that conclude `lg:firedRule`: for all but vetoes, and for vetoes."""
        sides: tuple[list[Rule], list[Rule]] = [], []
        for rule in self.index.rules:
            for head in rule.head if rule.is_recorded else ():
                record = Rule(rule.iri, (*rule.body, head), ((LG.firedRule, head[1], rule.iri),), AXIOM)
                sides[head[0] == LG.vetoed].append(record)
        return Program(sides[0]), Program(sides[1])


@dataclass(slots=True)
class _Table:
    goal: Goal
    answers: dict[Triple, None]
    waiting: list[Callable[[Triple], None]] = field(default_factory=list)


class _Attempt(NamedTuple):
    """A rule on its way to answering a goal."""

    table: _Table
    rule: Rule
    head: Atom


class Chainer:
    """It concludes only what `allows` lets it, and takes the predicates in `given` from the source alone."""

    def __init__(
        self, program: Program, source: Source, allows: Callable[[Triple], bool], given: Container[Term] = ()
    ) -> None:
        self._program, self._source, self._allows = program, source, allows
        self._inferred = {predicate for predicate in program.index.predicates if predicate not in given}
        self._tables: dict[Goal, _Table] = {}
        # A queue instead of recursion: chains may be long, and the first derivation found is a short one.
        self._agenda: deque[Callable[[], None]] = deque()
        self.derivations: dict[Triple, Derivation] = {}
        """The first way in which each fact was concluded. It rests only on facts that were known before."""

    def solve(self, goal: Goal) -> Iterable[Triple]:
        if goal[1] not in self._inferred:
            return self._source(goal)
        table = self._table(goal)
        while self._agenda:
            self._agenda.popleft()()
        return table.answers

    def _table(self, goal: Goal) -> _Table:
        if goal not in self._tables:
            self._tables[goal] = table = _Table(goal, dict.fromkeys(self._source(goal)))
            self._agenda.append(partial(self._select_rules, table))
        return self._tables[goal]

    def _select_rules(self, table: _Table) -> None:
        subject, predicate, value = table.goal
        if subject is None or value is not None:
            self._start(table, self._program.index.concluding(predicate, value))
            return
        # All that holds of one thing: its few facts choose among the many crisp rules.
        general, crisp = self._program.by_condition(predicate)
        for condition, by_value in crisp.items():
            self._await((subject, condition, None), partial(self._wake, table, by_value))
        self._start(table, general)

    def _wake(self, table: _Table, by_value: dict[Term, Heads], fact: Triple) -> None:
        for rule, head in by_value.get(fact[2], ()):
            self._advance(_Attempt(table, rule, head), rule.body[1:], {head[1]: fact[0]})

    def _start(self, table: _Table, heads: Heads) -> None:
        subject, predicate, value = table.goal
        for rule, head in heads:
            # A built-in would take the wanted value for any equal one, and could compute new goals from it for ever.
            is_free = value is not None and not is_iri(value) and any(map(is_builtin, rule.body))
            if (values := unify(head, (subject, predicate, None if is_free else value), {})) is not None:
                self._advance(_Attempt(table, rule, head), rule.body, values)

    def _advance(self, attempt: _Attempt, atoms: Sequence[Atom], values: Values) -> None:
        if not atoms:
            self._conclude(attempt, values)
            return
        rest = list(atoms)
        rest.remove(atom := next_atom(rest, values))
        if is_builtin(atom):
            for extended in compute(attempt.rule, atom, values):
                self._advance(attempt, rest, extended)
        else:
            self._await(goal_of(atom, values), partial(self._resume, attempt, atom, rest, values))

    def _resume(self, attempt: _Attempt, atom: Atom, rest: Sequence[Atom], values: Values, fact: Triple) -> None:
        if (extended := unify(atom, fact, values)) is not None:
            self._advance(attempt, rest, extended)

    def _await(self, goal: Goal, take: Callable[[Triple], None]) -> None:
        if goal[1] in self._inferred:
            table = self._table(goal)
            table.waiting.append(take)
            self._agenda.extend(partial(take, fact) for fact in table.answers)
        else:
            for fact in self._source(goal):
                take(fact)

    def _conclude(self, attempt: _Attempt, values: Values) -> None:
        table, fact = attempt.table, as_triple(attempt.head, values)
        if fact not in table.answers and table.goal[2] in (None, fact[2]) and is_iri(fact[0]) and self._allows(fact):
            table.answers[fact] = None
            self.derivations.setdefault(fact, Derivation(attempt.rule, values))
            self._agenda.extend(partial(take, fact) for take in table.waiting)


class Prover:
    """Answers goals as `Reasoner.close` would: vetoes are settled as if there were none, and then obeyed."""

    def __init__(self, program: Program, asserted: Source, retracted: Container[Triple] = ()) -> None:
        self._program, self._asserted, self._retracted = program, asserted, retracted
        self.without_vetoes = Chainer(program, asserted, self._stands)
        self.with_vetoes = Chainer(program, self._asserted_or_veto, self._is_allowed, given={LG.vetoed})
        self._vetoes: dict[Term, set[Term]] = {}
        self.predicates = dict.fromkeys([*program.index.predicates, LG.firedRule]).keys()
        """Those that can be inferred."""

    def solve(self, goal: Goal) -> Iterable[Triple]:
        """What is asserted or follows."""
        if goal[1] == LG.firedRule:
            return dict.fromkeys(fact for chainer in self._recorders for fact in chainer.solve(goal))
        return self.with_vetoes.solve(goal)

    def is_vetoed(self, item: Term, label: Term) -> bool:
        if item not in self._vetoes:
            self._vetoes[item] = {fact[2] for fact in self.without_vetoes.solve((item, LG.vetoed, None))}
        stated = (fact for predicate in OVERRIDING for fact in self._asserted((item, predicate, label)))
        return label in self._vetoes[item] and not any(stated)

    def _stands(self, fact: Triple) -> bool:
        return fact not in self._retracted

    def _is_allowed(self, fact: Triple) -> bool:
        return self._stands(fact) and not (fact[1] == LG.isClassified and self.is_vetoed(fact[0], fact[2]))

    def _asserted_or_veto(self, goal: Goal) -> Iterable[Triple]:
        return self.without_vetoes.solve(goal) if goal[1] == LG.vetoed else self._asserted(goal)

    @cached_property
    def _recorders(self) -> list[Chainer]:
        worlds = zip(self._program.records, (self.with_vetoes, self.without_vetoes), strict=True)
        return [Chainer(records, world.solve, self._stands) for records, world in worlds]
