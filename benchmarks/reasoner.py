"""Runs generated crisp rules through our reasoner, clingo and Pellet, and checks that they agree.

    uv run python benchmarks/reasoner.py [--timeout SECONDS]

Times are wall-clock, in this process unless the line says otherwise. Generating the input is never timed.
"""

import argparse
import gc
import multiprocessing
import os
import signal
import sys
import time
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import clingo
import numpy as np
from measure import show

from loregraph.reasoning.crisp import CrispRules
from loregraph.reasoning.forward import Reasoner
from loregraph.reasoning.rules import Rule
from loregraph.reasoning.swrl import rule_triples
from loregraph.store.terms import GENID, LG, OWL, RDF, SWRL, Triple, to_ntriples

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from reasoning import pellet

TERMS_PER_ITEM = 50
COMPARED_SIZES = [(200, 100), (1000, 500), (5000, 2000)]
LARGE_SIZE = (100_000, 20_000)


class Problem(NamedTuple):
    rules: list[Rule]
    facts: list[Triple]


def generate(item_count: int, rule_count: int) -> Problem:
    """Terms follow Zipf's law, without its stop words. A rule asks for one to three terms of some item."""
    random = np.random.default_rng(0)
    terms = [f"<http://example.org/t{at}>" for at in range(max(500, 2 * rule_count))]
    weights = 1 / (np.arange(len(terms)) + 100)
    drawn = random.choice(len(terms), (item_count, TERMS_PER_ITEM), p=weights / weights.sum())
    rows = [sorted(set(row)) for row in drawn.tolist()]
    items = (f"<http://example.org/i{at}>" for at in range(item_count))
    facts = [(item, LG.hasTerm, terms[term]) for item, row in zip(items, rows, strict=True) for term in row]
    rules = []
    for at in range(rule_count):
        row, size = rows[random.integers(item_count)], random.integers(1, 4)
        # A term that is enough by itself is a rare one.
        body = random.choice(row[-10:] if size == 1 else row, size, replace=False)
        head = (LG.isClassified, "?i", f"<http://example.org/l{at // 4}>")
        rules.append(Rule(f"<http://example.org/r{at}>", tuple((LG.hasTerm, "?i", terms[t]) for t in body), (head,)))
    return Problem(rules, facts)


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def by_loregraph(problem: Problem) -> tuple[set[Triple], float]:
    closure, seconds = timed(lambda: Reasoner(problem.rules).close(problem.facts))
    return set(closure.derived), seconds


def by_clingo(problem: Problem, as_table: bool) -> tuple[set[Triple], float]:
    """With a clause for each rule, or with the rules as facts that three clauses interpret, which suits it better."""
    lines = [f'has("{item}","{term}").' for item, _, term in problem.facts]
    for rule in problem.rules:
        label, terms = f'"{rule.head[0][2]}"', [f'"{atom[2]}"' for atom in rule.body]
        clause = f"is(I,{label}) :- {', '.join(f'has(I,{term})' for term in terms)}."
        lines.append(f"rule({label},{','.join(terms)})." if as_table else clause)
    for names in ("A", "AB", "ABC") if as_table else ():
        lines.append(f"is(I,L) :- rule(L,{','.join(names)}), {', '.join(f'has(I,{name})' for name in names)}.")
    control = clingo.Control()

    def ground() -> None:
        control.add("\n".join(lines))
        control.ground()  # which is all the work, for rules without negation

    seconds = timed(ground)[1]
    found = (atom.symbol.arguments for atom in control.symbolic_atoms.by_signature("is", 2))
    return {(item.string, LG.isClassified, label.string) for item, label in found}, seconds


def by_pellet(problem: Problem, java: str, timeout: float) -> tuple[set[Triple] | None, float]:
    things = {term for fact in problem.facts for term in fact[::2]} | {rule.head[0][2] for rule in problem.rules}
    triples = [(property_, RDF.type, OWL.ObjectProperty) for property_ in (LG.hasTerm, LG.isClassified)]
    triples += [(thing, RDF.type, OWL.NamedIndividual) for thing in sorted(things)] + problem.facts
    for rule in problem.rules:
        for triple in rule_triples(rule):
            if SWRL.holds(triple[1]) or SWRL.holds(triple[2]) or triple[1] in (RDF.first, RDF.rest):
                triples.append(tuple(f"_:n{t[len(GENID.base) + 1 : -1]}" if GENID.holds(t) else t for t in triple))
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_ask_pellet, args=(to_ntriples(triples), java, sender))
    process.start()
    sender.close()
    try:
        return receiver.recv() if receiver.poll(timeout) else (None, timeout)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.join()


def _ask_pellet(ntriples: str, java: str, sender: Connection) -> None:
    os.setsid()  # so that Java can be stopped with this process
    found, seconds = timed(lambda: pellet.entailed(ntriples, java))
    sender.send(({triple for triple in found if triple[1] == LG.isClassified}, seconds))


def compare(item_count: int, rule_count: int, java: str | None, timeout: float) -> None:
    problem = generate(item_count, rule_count)
    ours, seconds = by_loregraph(problem)
    show(f"{item_count:,} items x {rule_count:,} rules", f"{len(problem.facts):,} facts, {len(ours):,} conclusions")
    show("  Loregraph, from triples to triples", f"{seconds:.3f} s")
    peers = {
        "clingo, a clause a rule": lambda: by_clingo(problem, as_table=False),
        "clingo, rules as a table": lambda: by_clingo(problem, as_table=True),
    }
    if java:
        peers["Pellet, with owlready2 and Java's start"] = lambda: by_pellet(problem, java, timeout)
    for name, run in peers.items():
        theirs, seconds = run()
        if theirs is not None and theirs != ours:
            sys.exit(f"{name} disagrees on {len(theirs ^ ours):,} conclusions.")
        show(f"  {name}", f"stopped after {seconds:.0f} s" if theirs is None else f"{seconds:.2f} s, agrees")


def at_scale(item_count: int, rule_count: int) -> None:
    problem = generate(item_count, rule_count)
    ours, whole = by_loregraph(problem)
    show(f"{item_count:,} items x {rule_count:,} rules", f"{len(problem.facts):,} facts, {len(ours):,} conclusions")
    crisp, compiling = timed(lambda: CrispRules(problem.rules))
    columns, rows = crisp.columns[LG.hasTerm], {}
    for item, _, term in problem.facts:
        rows.setdefault(item, []).extend([columns[term]] if term in columns else [])
    matrix, items = crisp.matrix(list(rows.values())), list(rows)
    fired, firing = timed(lambda: crisp.fire(matrix))
    if {
        (items[row], LG.isClassified, problem.rules[rule].head[0][2]) for row, rule in zip(*fired, strict=True)
    } != ours:
        sys.exit("The matrix and the triples give different conclusions.")
    show("  compiling, and firing on the term matrix", f"{compiling + firing:.2f} s")
    show("  compiling, and from triples to triples", f"{whole:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--timeout", type=float, default=120, help="for each run of Pellet, in seconds")
    timeout, java = parser.parse_args().timeout, pellet.find_java()
    if not java:
        print(f"{pellet.NO_JAVA}. It is left out.", file=sys.stderr)
    gc.disable()  # as during a build
    at_scale(*LARGE_SIZE)
    for size in COMPARED_SIZES:
        compare(*size, java, timeout)


if __name__ == "__main__":
    main()
