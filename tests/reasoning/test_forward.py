from hypothesis import given, settings

from loregraph.reasoning.facts import Facts
from loregraph.reasoning.forward import Reasoner
from reasoning.reference import facts, naive_closure, programs


@settings(max_examples=300)
@given(programs, facts, facts)
def test_it_agrees_with_the_naive_evaluator(program, triples, blocked):
    closure = Reasoner(program).close(triples, blocked=set(blocked))
    assert {*triples, *closure.derived} == naive_closure(program, triples, blocked)


@settings(max_examples=300)
@given(programs, facts, facts)
def test_a_batch_over_a_closed_base_gives_the_closure_of_both(program, background, batch):
    reasoner = Reasoner(program)
    closed = background + reasoner.close(background).derived
    base = Facts(closed)
    for _ in range(2):  # the base is left as it was
        assert {*closed, *batch, *reasoner.close(batch, base).derived} == naive_closure(program, background + batch)
