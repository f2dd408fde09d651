"""A naive evaluator, which shares no code with the reasoner, and random programs to compare the two on."""

import operator
import re
from random import Random

from hypothesis import strategies as st

from loregraph.reasoning.rules import Rule
from loregraph.store.terms import LG, SCHEMA, SWRLB, number

THINGS = ["<x:a>", "<x:b>", "<x:c>", "<x:d>"]
PLAIN = ["<x:p>", "<x:q>", "<x:r>"]
LABELLING = ["<x:p>", LG.isClassified, LG.isClassified, LG.vetoed, SCHEMA.about]
SIZE = "<x:size>"

_TESTS = {SWRLB.lessThan: operator.lt, SWRLB.greaterThanOrEqual: operator.ge, SWRLB.notEqual: operator.ne}
_FUNCTIONS = {SWRLB.add: operator.add, SWRLB.multiply: operator.mul}


def random_fact(random, properties, things=THINGS):
    if random.random() < 0.2:
        return random.choice(things), SIZE, number(random.randint(0, 4))
    return random.choice(things), random.choice(properties), random.choice(things)


def random_rule(random, name, properties, things=THINGS, crisp=False):
    """A crisp rule, one with joins, or one that computes, up to a bound."""
    choice, form = random.choice, random.random()
    if crisp or form < 0.3:
        *body, head = ((choice(properties), "?x", choice(things)) for _ in range(random.randint(2, 3)))
    elif form < 0.8:
        arguments = ["?x", "?y", "?z", "?x", "?y", choice(things)]
        body = [(choice(properties), choice(arguments), choice(arguments)) for _ in range(random.randint(1, 3))]
        bound = [*(argument for atom in body for argument in atom[1:]), choice(things)]
        head = (choice(properties), choice(bound), choice(bound))
    else:
        body = [(SIZE, "?x", "?n"), (choice(properties), "?x", "?y")]
        if random.random() < 0.5:
            body += [(choice(list(_FUNCTIONS)), "?m", "?n", number(2)), (SWRLB.lessThan, "?m", number(9))]
            head = (SIZE, "?y", "?m")
        else:
            body.append((choice(list(_TESTS)), "?n", number(random.randint(1, 5))))
            head = (choice(properties), "?x", "?y")
        random.shuffle(body)
    return Rule(f"<x:{name}>", tuple(body), (head,), enabled=random.random() < 0.9)


def random_case(random, properties):
    """Rules, and two lists of facts."""
    program = [random_rule(random, f"rule{at}", properties) for at in range(random.randint(1, 8))]
    return program, *([random_fact(random, properties) for _ in range(random.randint(0, n))] for n in (16, 6))


def rules():
    """A strategy for Hypothesis."""
    return st.integers(0, 10**9).map(lambda seed: random_rule(Random(seed), f"rule{seed}", PLAIN))


def naive_closure(program, triples, retracted=()):
    """As docs/reasoning.md defines it: the vetoes are those that would follow if none were obeyed."""
    stated, program = set(triples), [rule for rule in program if rule.enabled]
    vetoes = {triple for triple in _fixpoint(program, stated, set(retracted)) if triple[1] == LG.vetoed}
    withheld = {(s, LG.isClassified, o) for s, _, o in vetoes if (s, SCHEMA.about, o) not in stated}
    return _fixpoint(program, stated | vetoes, withheld | set(retracted))


def _fixpoint(program, triples, forbidden):
    known, size = set(triples), -1
    while size != len(known):
        size = len(known)
        for rule in program:
            for values in _matches(rule, known):
                known |= {(values.get(s, s), p, values.get(o, o)) for p, s, o in rule.head} - forbidden
    return known


def _matches(rule, known):
    """Tries every fact for every atom, then the functions, then the tests."""
    ways = [{}]
    for predicate, *arguments in sorted(rule.body, key=lambda atom: (atom[0] in _TESTS, atom[0] in _FUNCTIONS)):
        if predicate in _TESTS:
            ways = [way for way in ways if _TESTS[predicate](*_integers(arguments, way))]
        elif predicate in _FUNCTIONS:
            ways = [way | {arguments[0]: number(_FUNCTIONS[predicate](*_integers(arguments[1:], way)))} for way in ways]
        else:
            pairs = [(s, o) for s, p, o in known if p == predicate]
            tried = ((dict(zip(arguments, pair, strict=True)) | way, pair) for way in ways for pair in pairs)
            ways = [
                {name: value for name, value in way.items() if name[0] == "?"}
                for way, pair in tried
                if tuple(way[argument] if argument[0] == "?" else argument for argument in arguments) == pair
            ]
    return ways


def _integers(arguments, values):
    return [int(re.match(r'"(\d+)"', values.get(argument, argument))[1]) for argument in arguments]
