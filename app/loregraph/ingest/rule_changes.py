"""The rules that a person added, changed, deleted or switched in an OWL export, as edits."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from loregraph.ingest.edits import Edit
from loregraph.ingest.saved_ontology import SavedOntology
from loregraph.ingest.written_rules import adding, as_written, removing, shape, spelling, switching
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule
from loregraph.reasoning.swrl import read_rules
from loregraph.reasoning.syntax import LABEL_PROPERTIES, abbreviate, short_name
from loregraph.store.terms import LG, RDF, RDFS, SKOS, SWRL, Term, Triple, is_iri, literal, local_name


class RuleSeen(NamedTuple):
    """What Protégé keeps of a rule. It has no IRI there."""

    shape: str
    name: str
    comment: str
    enabled: bool


def seen(rule: Rule) -> RuleSeen:
    return RuleSeen(shape(rule), rule.name, " ".join(rule.comment.split()), rule.enabled)


class RuleChanges:
    def __init__(self, saved: SavedOntology, knowledge: list[Triple], edited: list[Triple], labels: Labels) -> None:
        self.edit = Edit()
        self.taken: list[str] = []
        self.refused = [problem.rstrip(".") for problem in saved.problems]
        self.new_terms: set[Term] = set()
        self._saved, self._edited, self._labels = saved, edited, labels
        self._own = {s for s, _, o in edited if o == SWRL.Imp}
        self._concepts = {s for s, p, o in knowledge if p == RDF.type and o == SKOS.Concept}
        self._present: dict[str, list[Rule]] = defaultdict(list)
        for rule in read_rules(knowledge)[0]:
            self._present[shape(rule)].append(rule)

    def take(self, exported: set[RuleSeen]) -> Iterator[RuleSeen]:
        """Yields the differences that it takes."""
        now = {seen(rule): rule for rule in self._saved.rules}
        gone, kept_for = sorted(exported - now.keys()), set(self._saved.unreadable)
        for new in sorted(now.keys() - exported):
            alike = sorted((old for old in gone if old.shape == new.shape), key=lambda old: old.name != new.name)
            old = next(iter(alike or [old for old in gone if old.name and old.name == new.name]), None)
            if self._restate(old, now[new]) if old and alike else self._write(now[new], old):
                yield from filter(None, (old, new))
            gone = [other for other in gone if other != old]
        # If what a rule was changed into cannot be run, the rule stays as it was.
        yield from (old for old in gone if old.name not in kept_for and self._delete(old))

    def _in_library(self, old: RuleSeen) -> list[Rule]:
        alike = self._present.get(old.shape, [])
        named = [rule for rule in alike if short_name(rule) == old.name]
        return named or [rule for rule in alike if rule.iri in self._own]

    def _restate(self, old: RuleSeen, new: Rule) -> bool:
        """The same atoms, with another name, comment or switch."""
        rules = self._in_library(old)
        if not rules:
            self.refused.append(f"the change to “{old.name}”, which is not a rule of the library now")
        for rule in rules:
            if new.enabled != old.enabled:
                self.edit.include(switching(rule.iri, new.enabled))
                self.taken.append(f"the rule “{old.name}” is switched {'on' if new.enabled else 'off'}")
            notes = {RDFS.label: new.name} if new.name != old.name else {}
            notes |= {RDFS.comment: new.comment} if seen(new).comment != old.comment else {}
            for p, text in notes.items():
                before = [triple for triple in self._edited if triple[:2] == (rule.iri, p)]
                self.edit.include(Edit([(rule.iri, p, literal(text))], withdrawn=before))
                self.taken.append(f"the rule “{old.name}” has the {local_name(p)} “{text}”")
        return bool(rules)

    def _write(self, rule: Rule, old: RuleSeen | None) -> bool:
        atoms = (*rule.body, *rule.head)
        named = [atom[2] for atom in atoms if atom[0] in LABEL_PROPERTIES and atom[2][0] != "?"]
        if unknown := [label for label in named if label not in self._concepts]:
            self.refused.append(f"the rule “{rule.name}”, since the library has no label {abbreviate(unknown[0])}")
            return False
        replaced = self._in_library(old) if old else []
        # The export makes up a name and a comment for a rule that has none, and they would not fit the new one.
        if old and not any(other.name == rule.name and other.iri in self._own for other in replaced):
            rule = rule._replace(name="")
        if old and seen(rule).comment == old.comment and not any(other.comment for other in replaced):
            rule = rule._replace(comment="")
        for other in replaced:
            self._retire(other)
        terms = [atom[2] for atom in atoms if atom[0] == LG.hasTerm and is_iri(atom[2])]
        self.new_terms.update(term for term in terms if term not in self._labels.names)
        rule = as_written(rule)
        self.edit.include(adding(rule, {term: self._spelling(term) for term in terms}, self._edited))
        self.taken.append(
            f"the rule “{old.name}” is changed" + f", and is now “{short_name(rule)}”" * (short_name(rule) != old.name)
            if old
            else f"the rule “{short_name(rule)}” is added"
        )
        return True

    def _spelling(self, term: Term) -> Term:
        labels = self._labels if term in self._labels.names else self._saved.labels
        return spelling(term, labels)

    def _delete(self, old: RuleSeen) -> bool:
        rules = self._in_library(old)
        if not rules:
            self.refused.append(f"the deletion of “{old.name}”, which is not a rule of the library now")
        for rule in rules:
            self._retire(rule)
            self.taken.append(f"the rule “{old.name}” is {'deleted' if rule.iri in self._own else 'switched off'}")
        return bool(rules)

    def _retire(self, rule: Rule) -> None:
        """Any but a person's own rule would come back with the next build, so it is switched off."""
        self.edit.include(removing(rule.iri, self._edited) if rule.iri in self._own else switching(rule.iri, False))
