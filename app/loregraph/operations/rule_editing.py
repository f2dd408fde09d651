"""Adds, tries and switches rules."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from textwrap import shorten

from loregraph.edition import Edition
from loregraph.errors import UsageError
from loregraph.ingest.cleaning import one_line, printable
from loregraph.ingest.edits import Edit, edited_triples
from loregraph.ingest.written_rules import adding, switching
from loregraph.operations.lookups import objects
from loregraph.operations.rule_drafts import Draft
from loregraph.operations.rule_reading import described, find_rule
from loregraph.progress import silent
from loregraph.reasoning.syntax import short_name
from loregraph.results import Named
from loregraph.results.curation import ItemName, LabelChange, Preview, RuleChange, RuleShown
from loregraph.store.terms import LG, SCHEMA, Term, Triple, iri, is_iri, value_of
from loregraph.writer import Effect, Writer


def show_rule(edition: Edition, name: str) -> RuleShown:
    return find_rule(edition, name)


def preview(edition: Edition, swrl: str) -> Preview:
    rule, edit, concluded = _drafted(edition, swrl, None, "")
    change = _change(edition, rule, Writer(edition.folder, silent).rehearse(edit), concluded)
    return Preview(rule, change.gained, change.lost, change.notes)


def add_rule(read: Callable[[], Edition], writer: Writer, swrl: str, name: str | None, comment: str) -> RuleChange:
    edition = read()
    rule, edit, concluded = _drafted(edition, swrl, name, comment)
    return _change(edition, rule, writer.edit(edit, f"rules add {rule.name}"), concluded)


def switch_rule(read: Callable[[], Edition], writer: Writer, name: str, enabled: bool) -> RuleChange:
    edition = read()
    rule = find_rule(edition, name)
    if rule.enabled == enabled:
        return RuleChange(rule, [], [], [], changed=False)
    effect = writer.edit(switching(iri(rule.iri), enabled), f"rules {'enable' if enabled else 'disable'} {rule.name}")
    return _change(edition, replace(rule, enabled=enabled), effect, set(objects(edition, iri(rule.iri), LG.concludes)))


def _drafted(edition: Edition, swrl: str, name: str | None, comment: str) -> tuple[RuleShown, Edit, set[Term]]:
    """The rule, the edit that adds it, and the labels in its head. A rule that is there already keeps its wording."""
    draft, rules = Draft(edition, printable(swrl)), edition.classifier.model.rules
    name, comment = one_line(name or ""), printable(comment)
    if any(short_name(other) == name and other.iri != draft.rule.iri for other in rules):
        raise UsageError(f"Another rule is called “{name}”.")
    old = next((rule for rule in rules if rule.iri == draft.rule.iri), draft.rule)
    rule = old._replace(name=name or old.name, comment=comment or old.comment, enabled=True)
    is_there = old is not draft.rule and rule == old
    edit = Edit() if is_there else adding(rule, draft.phrases, edited_triples(edition.state))
    labels = edition.classifier.labels
    spelled = {term: value_of(phrase) for term, phrase in draft.phrases.items()}
    shown = described(rule, replace(labels, spellings=labels.spellings | spelled))
    return shown, edit, {atom[-1] for atom in rule.head if is_iri(atom[-1])}


def _change(edition: Edition, rule: RuleShown, effect: Effect, concluded: set[Term]) -> RuleChange:
    items = {item: _item_name(edition, item) for item in {triple[0] for triple in effect.gained | effect.lost}}
    gained, lost = (_by_label(edition, side, items, concluded) for side in (effect.gained, effect.lost))
    return RuleChange(rule, gained, lost, effect.report.notes, effect.changed)


def _item_name(edition: Edition, item: Term) -> ItemName:
    id_, title = (min(map(value_of, objects(edition, item, p)), default="") for p in (SCHEMA.identifier, SCHEMA.name))
    opening = (shorten(value_of(text)[:200], 70, placeholder="…") for text in objects(edition, item, SCHEMA.text))
    return ItemName(value_of(item), id_ or value_of(item), title or next(opening, ""))


def _by_label(
    edition: Edition, classifications: set[Triple], names: dict[Term, ItemName], concluded: set[Term]
) -> list[LabelChange]:
    classifier = edition.classifier
    items_of: dict[Term, set[Term]] = defaultdict(set)
    for item, _, label in classifications:
        items_of[label].add(item)
    following: dict[Term, set[Term]] = defaultdict(set)
    for label, items in items_of.items():
        for above in classifier.labels.ancestors(label) - {label, *concluded}:
            following[above] |= items
    changes = [
        LabelChange(
            Named(value_of(label), classifier.labels.name(label, classifier.language)),
            [names[item] for item in sorted(items)],
            is_ancestor=items <= following[label],
        )
        for label, items in items_of.items()
    ]
    return sorted(changes, key=lambda change: (change.is_ancestor, -len(change.items), change.label.label))
