"""The parents and names of labels that a person changed in an OWL export, as edits."""

from collections.abc import Iterator
from itertools import product

from loregraph.ingest.edits import Edit, edge_triples, renaming, top_triples
from loregraph.reasoning.labels import Labels
from loregraph.store.items import objects_by_subject
from loregraph.store.terms import ID, LG, OWL, RDF, RDFS, SKOS, Term, Triple, is_iri, language_of, literal, value_of

_NAMES = (SKOS.prefLabel, RDFS.label)


class LabelChanges:
    """Feed it the triples that are gone from the file, then the new ones."""

    def __init__(self, exported: set[Triple], knowledge: list[Triple], labels: Labels) -> None:
        self.edit = Edit()
        self.taken: dict[str, None] = {}
        """In words."""
        self._known, self._labels = set(knowledge), labels
        self._concepts = {s for s, p, o in knowledge if p == RDF.type and o == SKOS.Concept}
        self._names = objects_by_subject(knowledge, SKOS.prefLabel)
        self._mirrored = {s: o for s, p, o in exported if p == RDFS.seeAlso and _is_in_class_tree(s)}
        self._roots = {OWL.Thing, *(s for s, _, _ in exported if _is_in_class_tree(s))} - self._mirrored.keys()
        self._sense_of = {s: o for s, p, o in exported if p == LG.sense}

    def take_gone(self, triple: Triple, new: set[Triple]) -> bool:
        """False if it is not a change that can be taken."""
        s, p, o = triple
        if p == RDFS.subClassOf and s in self._mirrored:
            for child, parent in product(self._members(s), self._members(o)):
                if (child, LG.kindOf, parent) in self._known:
                    self._unlink(child, parent)
                elif (child, LG.hypernym, parent) in self._known:
                    self._retract((child, LG.hypernym, parent), "is no longer a kind of")
            return o in self._mirrored or o in self._roots
        if p in (SKOS.broader, SKOS.narrower):
            self._unlink(*((s, o) if p == SKOS.broader else (o, s)))
        elif p == LG.kindOf:
            self._retract(triple, "is no longer a kind of")
        elif p == SKOS.altLabel:
            self._retract(triple, "no longer has the synonym")
        else:
            return p in _NAMES and self._is_label(s) and any(triple[:2] == other[:2] for other in new)
        return True

    def take_new(self, triple: Triple) -> bool:
        s, p, o = triple
        if p == RDFS.subClassOf and s in self._mirrored:
            if o not in self._mirrored:
                return o in self._roots
            child, parent = self._mirrored[s], self._mirrored[o]
            if {child, parent} <= self._concepts:
                return self._link(child, parent, is_a=True)
            senses = self._sense_of.get(child, child), self._sense_of.get(parent, parent)
            if is_taken := all((sense, RDF.type, LG.Synset) in self._known for sense in senses):
                self._insert((senses[0], LG.hypernym, senses[1]), "is now a kind of")
            return is_taken
        if p in (SKOS.broader, LG.kindOf, SKOS.narrower):
            child, parent = (o, s) if p == SKOS.narrower else (s, o)
            return self._link(child, parent, is_a=p == LG.kindOf)
        if is_iri(o) or not value_of(o).strip() or not self._is_label(s):
            return False
        if p in _NAMES:
            self._rename(self._mirrored.get(s, s), o)
        elif p == SKOS.altLabel:
            self._insert((self._mirrored.get(s, s), p, o), "now has the synonym")
        return p in (*_NAMES, SKOS.altLabel)

    def _is_label(self, thing: Term) -> bool:
        return self._mirrored.get(thing, thing) in self._concepts

    def _members(self, class_: Term) -> set[Term]:
        """A class stands for a synset and for every label with that sense."""
        thing = self._mirrored.get(class_, class_)
        sense = self._sense_of.get(thing, thing)
        return {thing, sense, *(label for label, its in self._sense_of.items() if its == sense)}

    def _unlink(self, child: Term, parent: Term) -> None:
        self._retract((child, SKOS.broader, parent), "is no longer under")
        self.edit.retracted += edge_triples(child, parent, is_a=True)
        if parent in self._labels.parents.get(child, ()):
            self._labels.parents[child].remove(parent)

    def _link(self, child: Term, parent: Term, is_a: bool) -> bool:
        if not {child, parent} <= self._concepts or child in {parent, *self._labels.ancestors(parent)}:
            return False
        self._insert((child, SKOS.broader, parent), "is now under")
        self.edit.inserted += edge_triples(child, parent, is_a)
        if is_a and (child, SKOS.broader, parent) in self._known:
            self._insert((child, LG.kindOf, parent), "is now a kind of")
        self.edit.retracted += [triple for triple in self._as_top(child, parent) if triple in self._known]
        self._labels.parents.setdefault(child, []).append(parent)
        return True

    def _as_top(self, child: Term, parent: Term) -> Iterator[Triple]:
        for scheme in self._labels.schemes.get(parent, ()):
            yield from top_triples(child, scheme)

    def _rename(self, label: Term, name: Term) -> None:
        """A name with no language, as a class has, replaces the one that was shown."""
        names, shown = self._names.get(label, []), self._labels.name(label)
        language = language_of(name) or next((language_of(old) for old in names if value_of(old) == shown), "")
        edit = renaming(label, literal(value_of(name), language), names)
        self.edit.retracted += edit.retracted
        self._insert(edit.inserted[0], "is now called")

    def _insert(self, triple: Triple, words: str) -> None:
        self.edit.inserted.append(triple)
        if triple not in self._known:
            self._tell(triple, words)

    def _retract(self, triple: Triple, words: str) -> None:
        self.edit.retracted.append(triple)
        if triple in self._known:
            self._tell(triple, words)

    def _tell(self, triple: Triple, words: str) -> None:
        self.taken[f"“{self._labels.name(triple[0])}” {words} “{self._labels.name(triple[2])}”"] = None


def _is_in_class_tree(class_: Term) -> bool:
    return class_.startswith(f"<{ID.base}class/")
