"""A library's stored and live inferences, and the naive evaluator's, through a random history."""

from random import Random

import pytest

from loregraph import Library
from loregraph.reasoning.standing import standing_rules
from loregraph.reasoning.swrl import rule_triples
from loregraph.store.terms import ID, LG, RDF, SCHEMA, SKOS, SWRLA, from_ntriples, to_ntriples
from reasoning.reference import SIZE, naive_closure, random_fact, random_rule

ITEMS = [ID["item/one"], ID["item/two"], "<x:three>"]
LABELS = ["<x:low>", "<x:high>"]
THINGS = [*ITEMS, "<x:course>", *LABELS]
PROPERTIES = ["<x:p>", "<x:p>", SCHEMA.hasPart, LG.isClassified, LG.isClassified, LG.vetoed, LG.suggested]
COMPARED = {*PROPERTIES, SIZE}
EVERYTHING = f"CONSTRUCT {{ ?s ?p ?o }} {{ VALUES ?p {{ {' '.join(COMPARED)} {LG.firedRule} }} ?s ?p ?o }}"


class History:
    """Makes each change to a library, and to plain lists of what it then holds."""

    def __init__(self, folder, seed, relating):
        """Unless its rules are `relating`, a change is reasoned about for only the items that it touches."""
        self.relating, self.things = relating, THINGS if relating else LABELS
        self.folder, self.random, self.library = folder, Random(seed), Library(folder / "library")
        self.sources, self.edits, self.retracted = {}, set(), set()
        self.rules = [self.new_rule(at) for at in range(6)]
        knowledge = [
            ("<x:low>", SKOS.broader, "<x:high>"),
            *(self.new_fact(["<x:course>"]) for _ in range(4 * relating)),
        ]
        self.write("knowledge", knowledge + [triple for rule in self.rules for triple in rule_triples(rule)])
        for at in range(len(ITEMS)):
            self.write_item(at)
        self.library.add(*folder.glob("*.nt"))

    def new_rule(self, number):
        return random_rule(self.random, f"rule{number}", PROPERTIES, self.things, crisp=not self.relating)

    def new_fact(self, subjects):
        return self.random.choice(subjects), *random_fact(self.random, PROPERTIES, self.things)[1:]

    def write(self, name, triples):
        self.sources[name] = triples
        (self.folder / f"{name}.nt").write_text(to_ntriples(triples))
        return self.folder / f"{name}.nt"

    def write_item(self, at):
        item = ITEMS[at]
        facts = [(item, RDF.type, LG.Item), (item, SCHEMA.about, self.random.choice(LABELS))]
        return self.write(f"item{at}", facts + [self.new_fact([item]) for _ in range(5)])

    def replace_item(self):
        self.library.add(self.write_item(self.random.randrange(len(ITEMS))))

    def remove_item(self):
        name = self.random.choice(sorted(self.sources.keys() - {"knowledge"}))
        self.library.remove(f"{name}.nt")
        del self.sources[name]

    def insert_facts(self):
        facts = {self.new_fact(THINGS[:4] if self.relating else ITEMS) for _ in range(3)}
        self.library.update(f"INSERT DATA {{ {to_ntriples(facts)} }}")
        self.edits |= facts
        self.retracted -= facts

    def delete_facts(self):
        facts = set(self.random.sample(sorted(self.expected()), 3))
        self.library.update(f"DELETE DATA {{ {to_ntriples(facts)} }}")
        self.edits -= facts
        self.retracted |= facts

    def add_rule(self):
        self.rules.append(self.new_rule(len(self.rules)))
        self.library.update(f"INSERT DATA {{ {to_ntriples(rule_triples(self.rules[-1]))} }}")

    def disable_rule(self):
        at = self.random.randrange(len(self.rules))
        self.rules[at] = self.rules[at]._replace(enabled=False)
        self.library.update(f"INSERT DATA {{ {self.rules[at].iri} {SWRLA.isRuleEnabled} false }}")

    def stated(self):
        return self.edits.union(*self.sources.values()) - self.retracted

    def expected(self):
        stated = self.stated()
        gone = {item for item in ITEMS[:2] if (item, RDF.type, LG.Item) not in stated}
        seen = [triple for triple in stated if triple[0] not in gone]
        closure = naive_closure(self.rules + standing_rules(), seen, self.retracted)
        return {triple for triple in closure | stated if triple[1] in COMPARED}

    def answered(self, reasoning):
        return set(from_ntriples(self.library.query(EVERYTHING, format="nt", reasoning=reasoning).text))


def check(history):
    stored = history.answered("stored")
    assert {triple for triple in stored if triple[1] in COMPARED} == history.expected()
    assert history.answered("live") == stored
    assert history.answered("none") == {triple for triple in history.stated() if triple[1] in COMPARED}


@pytest.mark.parametrize(("seed", "relating"), [(0, True), (1, True), (2, False)])
def test_they_agree_after_every_change(tmp_path, seed, relating):
    history = History(tmp_path, seed, relating)
    check(history)
    changes = ["replace_item", "remove_item", "insert_facts", "delete_facts", "add_rule", "disable_rule"]
    for change in history.random.sample(changes, len(changes)):
        getattr(history, change)()
        check(history)
