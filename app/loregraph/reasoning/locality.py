"""Tells the rules that can be run on each item apart from those that need all items together.

It takes for granted that a label is not itself an item, so that what links labels is never in an item's own facts.
"""

from loregraph.reasoning.rules import Rule, is_builtin, is_variable
from loregraph.store.terms import LG, SCHEMA, SKOS

_HIERARCHY = {LG.kindOf, SKOS.broader, SKOS.narrower, SKOS.inScheme, SKOS.topConceptOf, SKOS.hasTopConcept}
_TO_LABELS = {LG.isClassified, LG.hasTerm, LG.inTopic, LG.suggested, LG.vetoed, SCHEMA.about}


def is_about_hierarchy(rule: Rule) -> bool:
    return all(atom[0] in _HIERARCHY for atom in rule.body + rule.head)


def is_about_one_thing(rule: Rule) -> bool:
    """Whether, apart from what SKOS says of its labels, the rule reads only the thing that it concludes about."""
    if any(atom[0] in _HIERARCHY or SKOS.holds(atom[0]) for atom in rule.head):
        return False
    read = [atom for atom in rule.body if not is_builtin(atom)]
    labels = {atom[2] for atom in read if atom[0] in _TO_LABELS}
    labels.update(argument for atom in read if atom[0] in _HIERARCHY for argument in atom[1:])
    of_things = (atom for atom in read if not (atom[1] in labels and (atom[0] in _HIERARCHY or SKOS.holds(atom[0]))))
    subjects = {atom[1] for atom in (*of_things, *rule.head)}
    return len(subjects) == 1 and is_variable(subjects.pop())
