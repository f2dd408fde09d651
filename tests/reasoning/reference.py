"""A naive evaluator, and random programs to compare the reasoner with it."""

from itertools import product

from hypothesis import strategies as st

from loregraph.reasoning.rules import Rule

THINGS = ["<x:a>", "<x:b>", "<x:c>", "<x:d>"]
PROPERTIES = st.sampled_from(["<x:p>", "<x:q>", "<x:r>"])
things = st.sampled_from(THINGS)
facts = st.lists(st.tuples(things, PROPERTIES, things), max_size=10)


@st.composite
def rules(draw):
    if draw(st.booleans()):
        condition = st.tuples(PROPERTIES, st.just("?x"), things)
        body, head = draw(st.lists(condition, min_size=1, max_size=3)), draw(condition)
    else:
        argument = st.sampled_from(["?x", "?y", "?z", "?x", "?y", *THINGS[:2]])
        body = draw(st.lists(st.tuples(PROPERTIES, argument, argument), min_size=1, max_size=3))
        bound = st.sampled_from([*(argument for atom in body for argument in atom[1:]), THINGS[2]])
        head = draw(st.tuples(PROPERTIES, bound, bound))
    return Rule(f"<x:rule{draw(st.integers(0, 10**9))}>", tuple(body), (head,))


programs = st.lists(rules(), max_size=6, unique_by=lambda rule: rule.iri)


def naive_closure(program, triples, blocked=()):
    """Tries every assignment of every rule until nothing changes."""
    known, size = set(triples), -1
    while size != len(known):
        size = len(known)
        for rule, values in product(program, product(THINGS, repeat=3)):
            value = dict(zip(["?x", "?y", "?z"], values, strict=True))
            body, head = (
                {(value.get(s, s), p, value.get(o, o)) for p, s, o in side} for side in (rule.body, rule.head)
            )
            if body <= known:
                known |= head - set(blocked)
    return known
