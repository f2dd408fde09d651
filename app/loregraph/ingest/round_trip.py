"""Takes back, as people's edits, what a person changed in an OWL export."""

import json
from collections import Counter
from pathlib import Path

from loregraph.ingest.cleaning import printable
from loregraph.ingest.edits import edited_triples, store_edit
from loregraph.ingest.label_changes import LabelChanges
from loregraph.ingest.rule_changes import RuleChanges, RuleSeen, seen
from loregraph.ingest.saved_ontology import SavedOntology
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.syntax import abbreviate
from loregraph.results import FileProblem, Report
from loregraph.store.database import Key, Transaction
from loregraph.store.terms import GENID, RDF, RDFS, Term, Triple, digest, is_iri

_NAMED_OF_A_KIND = 5


def take_back(
    transaction: Transaction,
    path: Path,
    exported: SavedOntology,
    saved: SavedOntology,
    knowledge: list[Triple],
    report: Report,
) -> bool:
    """Whether anything was taken. `knowledge` is the library's as it is now."""
    # A person goes on editing the same file, so what it gave before counts as part of the export.
    taken_before = Key("taken", digest(saved.baseline, printable(str(path.resolve()))))
    stored_facts, stored_rules = json.loads(transaction.read(taken_before) or "[[], []]")
    earlier_facts, earlier_rules = {(s, p, o) for s, p, o in stored_facts}, {RuleSeen(*row) for row in stored_rules}
    facts, rules = exported.facts ^ earlier_facts, set(map(seen, exported.rules)) ^ earlier_rules

    labels = Labels.read(knowledge)
    of_rules = RuleChanges(saved, knowledge, edited_triples(transaction), labels)
    taken_rules = set(of_rules.take(rules))
    of_labels = LabelChanges(exported.facts, knowledge, labels)
    gone, new = facts - saved.facts, saved.facts - facts
    taken = {triple for triple in sorted(gone) if of_labels.take_gone(triple, new)}
    taken.update(triple for triple in sorted(new) if of_labels.take_new(triple))
    taken.update(triple for triple in new if triple[0] in of_rules.new_terms and triple[1] in (RDF.type, RDFS.label))

    of_rules.edit.include(of_labels.edit)
    if taken or taken_rules:
        store_edit(transaction, of_rules.edit)
        transaction.put(
            taken_before, json.dumps([sorted(earlier_facts ^ taken), sorted(earlier_rules ^ taken_rules)]).encode()
        )
    name = printable(path.name)
    told = [*of_rules.taken, *of_labels.taken]
    report.notes += [f"Taken from {name}: {change}." for change in told] or [f"{name} has no new change to take."]
    left = of_rules.refused + _untaken("removed", gone - taken, labels) + _untaken("added", new - taken, saved.labels)
    report.warnings += [FileProblem(printable(str(path)), f"Not taken: {change}.") for change in left]
    return bool(taken or taken_rules)


def _untaken(verb: str, triples: set[Triple], labels: Labels) -> list[str]:
    """The first few of each property, and how many more there are: a reasoner's results may have been saved."""

    def named(term: Term) -> str:
        if not is_iri(term):
            return abbreviate(term)[:80]
        return "[…]" if GENID.holds(term) else f"“{labels.name(term)}”" if term in labels.names else abbreviate(term)

    counts: Counter[Term] = Counter()
    lines = []
    for s, p, o in sorted(triples):
        counts[p] += 1
        if counts[p] <= _NAMED_OF_A_KIND:
            lines.append(f"{verb} {named(s)} {abbreviate(p)} {named(o)}")
    more = {p: count - _NAMED_OF_A_KIND for p, count in counts.items() if count > _NAMED_OF_A_KIND}
    return lines + [f"{verb} {count:,} more with {abbreviate(p)}" for p, count in more.items()]
