"""Plans an edit on a working copy of one scheme's hierarchy, and refuses what would leave it unsound."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from loregraph.ancestry import ancestors
from loregraph.edition import Edition
from loregraph.errors import UsageError
from loregraph.ingest.edits import Edit, edge_triples, renaming, top_triples
from loregraph.ingest.gone_labels import TRUE
from loregraph.ingest.languages import language_tag
from loregraph.ingest.reading import some_of
from loregraph.operations.curating.standing import Standing
from loregraph.operations.lookups import holds, objects, subjects
from loregraph.store.terms import DCT, LG, OWL, RDF, SCHEMA, SKOS, Term, Triple, language_of, literal, value_of

Parents = Mapping[Term, bool]
"""Each with whether the label is a kind of it."""


class Editor(ABC):
    """Each public step returns what it did, in words. `finish` then gives the edit."""

    def __init__(self, edition: Edition, scheme: Term) -> None:
        self.edition, self.scheme, self.standing = edition, scheme, Standing(edition)
        self.labels, self.language = edition.classifier.labels, edition.classifier.language
        self.results: list[Term] = []
        """The labels that the edit made or changed."""
        self.notes: list[str] = []
        self.edit = Edit()
        self._parents = dict(self.labels.parents)
        self._members = {label for label, schemes in self.labels.schemes.items() if scheme in schemes}
        self._names: dict[Term, str] = {}
        self._placed: set[Term] = set()

    @abstractmethod
    def _take(self, triples: Iterable[Triple]) -> None:
        """Takes those that hold out of the graph."""

    @abstractmethod
    def _state_place(self, label: Term, parents: Parents, is_decision: bool) -> None:
        """It is no decision of the person's if it merely follows from one about another label."""

    @abstractmethod
    def _state_name(self, label: Term, name: Term, old: str) -> None: ...

    @abstractmethod
    def _create(self, name: str, parents: Parents, is_topic: bool) -> Term: ...

    @abstractmethod
    def _state_gone(self, label: Term, successor: Term | None) -> None: ...

    @abstractmethod
    def _bring_back(self, labels: list[Term]) -> None: ...

    def _check_place(self, label: Term, parents: Iterable[Term]) -> None:
        for parent in parents:
            if label in {parent, *ancestors(parent, self._parents)}:
                where = "itself" if parent == label else f"{self.quoted(parent)}, which is below it"
                raise UsageError(f"{self.quoted(label)} cannot go under {where}.")

    def rename(self, label: Term, name: str, language: str | None) -> str:
        tag = self.language_of(label) if language is None else language_tag(language)
        if tag is None:
            raise UsageError(f"“{language}” is not a language code, such as en or pt-BR.")
        old, new, names = self.labels.name(label, tag), literal(name, tag), objects(self.edition, label, SKOS.prefLabel)
        self.results = [label]
        if new not in names:
            self._take(
                [*renaming(label, new, names).retracted, (label, SKOS.altLabel, new), (label, SKOS.hiddenLabel, new)]
            )
            self._state_name(label, new, old)
            if tag == self.language_of(label):
                self._names[label] = name
        return f"renamed “{old}” to “{name}”"

    def move(self, label: Term, parents: Parents) -> str:
        if not self._members.issuperset(parents):
            raise UsageError("A label can be moved only within its scheme.")
        self.place(label, parents)
        self.results = [label]
        return f"moved {self.quoted(label)} {self._where(parents, 'to')}"

    def merge(self, label: Term, into: Term) -> str:
        if label == into:
            raise UsageError(f"{self.quoted(label)} cannot be merged into itself.")
        if label in ancestors(into, self._parents):
            below = {label, *self.descendants(label)}
            others = {parent: is_a for parent, is_a in self.parents(into).items() if parent not in below}
            self.place(into, others | self.parents(label))
        self._retire([label], into)
        self.edit.inserted.append((label, DCT.isReplacedBy, into))
        self.results = [into]
        return f"merged {self.quoted(label)} into {self.quoted(into)}"

    def split(self, label: Term, names: list[str], parts: int | None, keep: bool) -> str:
        """Separates synonyms. One that was a label before it was merged becomes that label again."""
        synonyms = {value_of(name).casefold(): name for name in objects(self.edition, label, SKOS.altLabel)}
        merged = self.merged_into(label)
        if parts is not None or keep:
            raise UsageError(f"{self.quoted(label)} is no topic, so it is split only by naming a synonym.")
        if not names or any(name.casefold() not in {*synonyms, *merged} for name in names):
            known = f"It has: {some_of(sorted(map(value_of, synonyms.values())), 20)}." if synonyms else "It has none."
            raise UsageError(f"Name the synonyms of {self.quoted(label)} that mean something else. {known}")
        results = []
        for name in dict.fromkeys(map(str.casefold, names)):
            if earlier := merged.get(name):
                self._take([(label, SKOS.altLabel, own) for own in self.names_of(earlier)])
                self._withdraw(earlier, DCT.isReplacedBy)
                self._bring_back([earlier])
            else:
                self.edit.retracted.append((label, SKOS.altLabel, synonyms[name]))
                earlier = self._add(value_of(synonyms[name]), self.parents(label), is_topic=False)
            results.append(earlier)
        self.results = [label, *results]
        return f"split {self.listed(results)} off {self.quoted(label)}"

    def add(self, name: str, parents: Parents, is_topic: bool, synonyms: list[str]) -> str:
        label = self._add(name, parents, is_topic)
        language = self.language_of(next(iter(parents), label))
        self.edit.inserted += [(label, SKOS.altLabel, literal(other, language)) for other in synonyms if other != name]
        self.results = [label]
        return f"added “{name}” {self._where(parents, 'at')}"

    def ban(self, label: Term, branch: bool) -> str:
        banned, below = [label], self.descendants(label) if branch else set()
        # A label that has a place outside the branch keeps that.
        while more := sorted(at for at in below.difference(banned) if set(banned).issuperset(self._parents[at])):
            banned += more
        self._retire(banned, None)
        self.edit.inserted += [(at, OWL.deprecated, TRUE) for at in banned]
        self.edit.inserted += [(at, LG.bannedWith, label) for at in banned[1:]]
        self._note_references(banned)
        return f"banned {self.quoted(label)}" + (f" and {len(banned) - 1:,} below it" if banned[1:] else "")

    def unban(self, label: Term) -> str:
        banned = [label, *(s for s, p, o in self.standing.edited if p == LG.bannedWith and o == label)]
        for at in banned:
            self._withdraw(at, OWL.deprecated, LG.bannedWith)
        self._bring_back(banned)
        self.results = [label]
        return f"lifted the ban on {self.quoted(label)}" + (f" and {len(banned) - 1:,} below it" if banned[1:] else "")

    def finish(self) -> Edit:
        self._check_siblings()
        for label in sorted({*self._placed, *self.descendants(*self._placed)} & self._members):
            above = ancestors(label, self._parents)
            for other in above.intersection(self._related(label)):
                self._take([(label, SKOS.related, other), (other, SKOS.related, label)])
            for parent in self._implied(label, self._parents) - self._implied(label, self.labels.parents):
                self._take(edge_triples(label, parent, is_a=True))
        return self.edit

    def name(self, label: Term) -> str:
        return self._names.get(label) or self.standing.name(label)

    def quoted(self, label: Term) -> str:
        return f"“{self.name(label)}”"

    def listed(self, labels: Iterable[Term]) -> str:
        return some_of([*map(self.quoted, labels)])

    def names_of(self, label: Term) -> list[Term]:
        return [name for p in (SKOS.prefLabel, SKOS.altLabel) for name in objects(self.edition, label, p)]

    def language_of(self, label: Term) -> str:
        """That of the name which is shown."""
        shown = self.labels.name(label, self.language)
        names = objects(self.edition, label, SKOS.prefLabel)
        tags = [language_of(name) for name in names if value_of(name) == shown]
        return self.language if self.language in tags or not tags else tags[0]

    def merged_into(self, label: Term) -> dict[str, Term]:
        return {self.name(old).casefold(): old for old, new in self.standing.gone.items() if new == label}

    def parents(self, label: Term) -> dict[Term, bool]:
        return {parent: holds(self.edition, label, LG.kindOf, parent) for parent in self._parents.get(label, ())}

    def children(self, label: Term) -> list[Term]:
        return sorted(child for child in self._below.get(label, ()) if label in self._parents.get(child, ()))

    def descendants(self, *labels: Term) -> set[Term]:
        found, level = set[Term](), set(labels)
        while level := {child for label in level for child in self.children(label)} - found:
            found |= level
        return found

    def siblings(self, label: Term) -> set[Term]:
        return set().union(*map(self._under, self._parents.get(label) or [self.scheme])) - {label}

    def place(self, label: Term, parents: Parents, is_decision: bool = True) -> None:
        self._check_place(label, parents)
        if is_decision:
            self._withdraw(label, LG.placedUnder, LG.placedAsKindOf)
            decided = [(label, LG.placedAsKindOf if is_a else LG.placedUnder, at) for at, is_a in parents.items()]
            self.edit.inserted += decided or [(label, LG.placedUnder, self.scheme)]
        self._state_place(label, parents, is_decision)
        self._parents[label] = list(parents)
        self._placed.add(label)
        for parent in parents:
            self._below.setdefault(parent, set()).add(label)

    def _add(self, name: str, parents: Parents, is_topic: bool) -> Term:
        label = self._create(name, parents, is_topic)
        self._admit(label, name)
        self.edit.inserted.append((label, LG.addedTo, self.scheme))
        self.place(label, parents)
        return label

    def _admit(self, label: Term, name: str) -> None:
        self._members.add(label)
        self._names[label] = name

    def _retire(self, labels: list[Term], successor: Term | None) -> None:
        """Their children go to the successor, or else to the first one's parents."""
        gone, above = set(labels), self.parents(labels[0])
        for label in labels:
            self._state_gone(label, successor)
        for child in sorted({child for label in labels for child in self.children(label)} - gone):
            own = self.parents(child)
            is_a = any(kind for parent, kind in own.items() if parent in gone)
            heirs = {successor: is_a} if successor else {parent: is_a and kind for parent, kind in above.items()}
            kept = {parent: kind for parent, kind in own.items() if parent not in gone}
            # A vocabulary may have come with a cycle.
            heirs = {at: kind for at, kind in heirs.items() if child not in {at, *ancestors(at, self._parents)}}
            self.place(child, heirs | kept, is_decision=False)
        for label in labels:
            self._take(self._edges_of(label))
            for other in self._related(label):
                self._take([(label, SKOS.related, other), (other, SKOS.related, label)])
            kinds, schemes = (SKOS.Concept, LG.Label, LG.Topic), self.labels.schemes.get(label, ())
            self._take([*((label, RDF.type, at) for at in kinds), *((label, SKOS.inScheme, at) for at in schemes)])
            self._parents.pop(label, None)
        self._members -= gone

    def _edges_of(self, label: Term) -> list[Triple]:
        """What states its place, in the graph and in this edit."""
        parents = {*self.labels.parents.get(label, ()), *self._parents.get(label, ())}
        edges = [triple for parent in sorted(parents) for triple in edge_triples(label, parent, is_a=True)]
        return edges + top_triples(label, self.scheme)

    def _related(self, label: Term) -> list[Term]:
        return sorted({*objects(self.edition, label, SKOS.related), *subjects(self.edition, SKOS.related, label)})

    def _withdraw(self, label: Term, *predicates: Term) -> None:
        said = [*self.standing.about(label), *(triple for triple in self.edit.inserted if triple[0] == label)]
        self.edit.include(Edit(withdrawn=[triple for triple in said if triple[1] in predicates]))

    def _check_siblings(self) -> None:
        """Names that were alike before this edit are left alone."""
        changed = {*self._placed, *self._names} & self._members
        for parent in sorted({at for label in changed for at in self._parents.get(label) or [self.scheme]}):
            siblings = self._under(parent)
            uses = Counter(self.name(label).casefold() for label in siblings)
            for label in sorted(changed & siblings):
                was_there = parent in (self.labels.parents.get(label) or [self.scheme]) and label not in self._names
                if uses[self.name(label).casefold()] > 1 and not was_there:
                    where = "At the top" if parent == self.scheme else f"Under {self.quoted(parent)}"
                    raise UsageError(
                        f"{where} there would be two labels called {self.quoted(label)}. Merge them, or rename one."
                    )

    def _under(self, parent: Term) -> set[Term]:
        if parent == self.scheme:
            return {label for label in self._members if not self._parents.get(label)}
        return set(self.children(parent))

    @staticmethod
    def _implied(label: Term, parents: Mapping[Term, list[Term]]) -> set[Term]:
        """Its parents that are above another of its parents."""
        own = parents.get(label, [])
        return (
            {at for other in own for at in ancestors(other, parents) if at in own and at != other} if own[1:] else set()
        )

    @cached_property
    def _below(self) -> dict[Term, set[Term]]:
        """With those that have been moved away."""
        below: dict[Term, set[Term]] = {}
        for label, parents in self._parents.items():
            for parent in parents:
                below.setdefault(parent, set()).add(label)
        return below

    def _where(self, parents: Parents, preposition: str) -> str:
        return f"under {self.listed(parents)}" if parents else f"{preposition} the top"

    def _note_references(self, banned: list[Term]) -> None:
        tagged = {item for label in banned for item in subjects(self.edition, SCHEMA.about, label)}
        concluding = {rule for label in banned for rule in subjects(self.edition, LG.concludes, label)}
        written = [rule for rule in concluding if holds(self.edition, rule, RDF.type, LG.Rule)]
        if tagged:
            self.notes.append(f"Items' tags with it are hidden while the ban stands: {len(tagged):,}.")
        if written:
            self.notes.append(f"People's rules that conclude it are off while the ban stands: {len(written):,}.")
