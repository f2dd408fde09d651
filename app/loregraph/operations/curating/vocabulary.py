"""Edits of a user's own vocabulary. No enricher makes its SKOS, so they change the triples themselves."""

from collections.abc import Iterable

from loregraph.ancestry import ancestors
from loregraph.errors import UsageError
from loregraph.ingest.edits import edge_triples, top_triples
from loregraph.ingest.gone_labels import is_membership
from loregraph.ingest.minting import LABEL_TYPES, SUBJECTS, subject_iri
from loregraph.operations.curating.editor import Editor, Parents
from loregraph.operations.lookups import is_stated, objects
from loregraph.store.terms import LG, RDF, SKOS, Term, Triple, language_of, literal, value_of


class VocabularyEditor(Editor):
    def _take(self, triples: Iterable[Triple]) -> None:
        taken = dict.fromkeys(triples)
        self.edit.retracted += [triple for triple in taken if is_stated(self.edition, triple)]
        self.edit.inserted = [triple for triple in self.edit.inserted if triple not in taken]
        self.edit.readmitted = [triple for triple in self.edit.readmitted if triple not in taken]

    def _state_place(self, label: Term, parents: Parents, is_decision: bool) -> None:
        stated = [triple for parent, is_a in parents.items() for triple in edge_triples(label, parent, is_a)]
        stated = stated or top_triples(label, self.scheme)
        self._take([triple for triple in self._edges_of(label) if triple not in stated])
        self._restore(stated)

    def _restore(self, triples: list[Triple]) -> None:
        """What a source states is not repeated among people's edits, so that it still goes with the source."""
        self.edit.readmitted += triples
        self.edit.retracted = [triple for triple in self.edit.retracted if triple not in triples]
        self.edit.inserted += [triple for triple in triples if not is_stated(self.edition, triple, by_source=True)]

    def _state_name(self, label: Term, name: Term, old: str) -> None:
        self.edit.inserted.append((label, SKOS.prefLabel, name))
        # Texts and catalogue records go on using the old name.
        former = literal(old, language_of(name))
        if former in objects(self.edition, label, SKOS.prefLabel) and old.casefold() != value_of(name).casefold():
            self.edit.inserted.append((label, SKOS.altLabel, former))

    def _create(self, name: str, parents: Parents, is_topic: bool) -> Term:
        if is_topic:
            raise UsageError("Only the learned taxonomy has topics.")
        label = self.standing.unused_iri("label", name, self.labels.names.keys() | self._members)
        # Records that give this subject by name then mean this label.
        if self.scheme == SUBJECTS and (label := subject_iri(name)) in {*self._members, *self.standing.gone}:
            raise UsageError(
                self.standing.fate(label) or f"“{name}” already stands for the label {self.quoted(label)}."
            )
        language = "" if self.scheme == SUBJECTS else self.language_of(next(iter(parents), label))
        self.edit.inserted += [(label, RDF.type, type_) for type_ in LABEL_TYPES]
        self.edit.inserted += [(label, SKOS.inScheme, self.scheme), (label, SKOS.prefLabel, literal(name, language))]
        self.notes.append(f"Texts are classified as “{name}” from the next build on, which learns its rule.")
        return label

    def merge(self, label: Term, into: Term) -> str:
        words = super().merge(label, into)
        taken = {*self.names_of(into), *objects(self.edition, into, SKOS.hiddenLabel)}
        self.edit.inserted += [(into, SKOS.altLabel, name) for name in self.names_of(label) if name not in taken]
        self._relate(into, self._related(label))
        return words

    def _relate(self, label: Term, others: Iterable[Term]) -> None:
        above = {label, *ancestors(label, self._parents)}
        for other in others:
            if other not in above and other not in self.standing.gone and label not in ancestors(other, self._parents):
                self._restore([(label, SKOS.related, other), (other, SKOS.related, label)])

    def _state_gone(self, label: Term, successor: Term | None) -> None:
        self._withdraw(label, LG.hadParent, LG.hadChild)
        self.edit.inserted += [(label, LG.hadParent, parent) for parent in self.parents(label)]
        self.edit.inserted += [(label, LG.hadChild, child) for child in self.children(label)]

    def _bring_back(self, labels: list[Term]) -> None:
        """Each goes back under its parents, and takes back the children that have not been moved since."""
        gone, retracted, back = self.standing.gone, self.standing.retracted, set(labels)
        self._restore(sorted(triple for triple in retracted if triple[0] in back and is_membership(*triple[1:])))
        for label in labels:
            self._admit(label, self.name(label))
        for label in labels:
            self.place(label, dict.fromkeys(self._former_parents(label, {label}), False), is_decision=False)
        for label in labels:
            heirs = {heir} if (heir := gone[label]) else set(self._former_parents(labels[0], {labels[0]}))
            for child in sorted(self._members.intersection(self.standing.values(label, LG.hadChild)) - back):
                own = self.parents(child)
                is_decided = self.standing.is_placed_elsewhere(child, label)
                if not is_decided and child not in ancestors(label, self._parents):
                    kept = {parent: is_a for parent, is_a in own.items() if parent not in heirs}
                    self.place(child, kept | {label: (child, LG.kindOf, label) in retracted}, is_decision=False)
        for label in labels:
            self._withdraw(label, LG.hadParent, LG.hadChild)
            self._relate(label, sorted(o for s, p, o in retracted if s == label and p == SKOS.related))

    def _former_parents(self, label: Term, passed: set[Term]) -> list[Term]:
        """Or, for those that are gone, what has their place."""
        found = []
        for parent in self.standing.values(label, LG.hadParent):
            if parent in self._members or parent not in self.standing.gone:
                found += [parent] if parent in self.labels.schemes or parent in self._members else []
            elif successor := self.standing.gone[parent]:
                found.append(successor)
            elif parent not in passed:
                found += self._former_parents(parent, passed | {parent})
        return [parent for parent in found if label not in {parent, *ancestors(parent, self._parents)}]
