"""Forward chaining, backward chaining and the naive evaluator, on generated rules and facts."""

from itertools import product
from random import Random

import pytest

from loregraph.reasoning.backward import Program, Prover
from loregraph.reasoning.facts import Facts
from loregraph.reasoning.forward import Reasoner
from loregraph.reasoning.rules import as_triple, is_builtin
from loregraph.store.terms import LG, number
from reasoning.reference import LABELLING, PLAIN, SIZE, THINGS, naive_closure, random_case

each_vocabulary = pytest.mark.parametrize("properties", [PLAIN, LABELLING], ids=["plain", "with vetoes"])


def cases(properties, count=400):
    for seed in range(count):
        program, facts, retracted = random_case(Random(seed), properties)
        yield program, [fact for fact in facts if fact not in retracted], set(retracted)


def matching(triples, goal):
    return [t for t in triples if all(wanted in (None, term) for wanted, term in zip(goal, t, strict=True))]


def prover_of(program, facts, retracted):
    return Prover(Program(program), lambda goal: matching(facts, goal), retracted)


@each_vocabulary
def test_forward_chaining_agrees_with_the_naive_evaluator(properties):
    derived = 0
    for program, facts, retracted in cases(properties):
        closure = Reasoner(program).close(facts, blocked=retracted)
        assert {*facts, *closure.derived} == naive_closure(program, facts, retracted)
        derived += len(closure.derived)
    assert derived > 500


@each_vocabulary
def test_backward_chaining_answers_every_form_of_goal_as_the_naive_evaluator_does(properties):
    for program, facts, retracted in cases(properties, 250):
        expected, shared = naive_closure(program, facts, retracted), prover_of(program, facts, retracted)
        for goal in product([*THINGS[:2], None], sorted({*properties, SIZE}), [THINGS[0], number(4), None]):
            for prover in (shared, prover_of(program, facts, retracted)):
                assert set(prover.solve(goal)) == set(matching(expected, goal))


@each_vocabulary
def test_both_directions_find_the_same_rules_fired(properties):
    for program, facts, retracted in cases(properties):
        stored = Reasoner(program).close(facts, blocked=retracted).fired_rules()
        assert set(prover_of(program, facts, retracted).solve((None, LG.firedRule, None))) == set(stored)


def test_every_derivation_rests_on_facts_known_before_it():
    for program, facts, retracted in cases(PLAIN):
        prover = prover_of(program, facts, retracted)
        for predicate in (*PLAIN, SIZE):
            prover.solve((None, predicate, None))
        known = set(facts)
        for fact, (rule, values) in prover.with_vetoes.derivations.items():
            assert {as_triple(atom, values) for atom in rule.body if not is_builtin(atom)} <= known
            known.add(fact)
        assert known == naive_closure(program, facts, retracted)


def test_a_batch_over_a_closed_base_gives_the_closure_of_both():
    for seed in range(400):
        program, background, batch = random_case(Random(seed), PLAIN)
        reasoner = Reasoner(program)
        closed = background + reasoner.close(background).derived
        base, expected = Facts(closed), naive_closure(program, background + batch)
        for _ in range(2):  # the base is left as it was
            assert {*closed, *batch, *reasoner.close(batch, base).derived} == expected
