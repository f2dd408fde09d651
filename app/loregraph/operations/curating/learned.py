"""Edits of the learned taxonomy. They are stated as decisions, from which the enricher makes the SKOS."""

from collections.abc import Iterable

from loregraph.edition import Edition
from loregraph.enrichers.named_terms import index_term, phrase_iri
from loregraph.enrichers.taxonomy import Taxonomy, TaxonomyModel
from loregraph.enrichers.taxonomy_triples import SCHEME
from loregraph.enrichers.terms import Terms, TermsModel
from loregraph.errors import UsageError
from loregraph.ingest.edits import Edit, edge_triples, top_triples
from loregraph.ingest.gone_labels import is_membership
from loregraph.operations.curating.editor import Editor, Parents
from loregraph.operations.curating.topic_parts import TopicParts
from loregraph.operations.lookups import objects
from loregraph.store.terms import LG, SKOS, Term, Triple, literal

_MOST_PARTS = 25
_REMEMBERING = (LG.topicName, LG.conceptName)


class LearnedEditor(Editor):
    def __init__(self, edition: Edition) -> None:
        super().__init__(edition, SCHEME)
        self._topics = set(self.labels.topics)
        self._edited = set(self.standing.edited)
        self._remembered: set[Term] = set()
        self._terms: TermsModel = edition.classifier.model_of(Terms.name)
        self._taxonomy: TaxonomyModel = edition.classifier.model_of(Taxonomy.name)
        if self._taxonomy is None:
            raise UsageError("The learned taxonomy is not there to edit. Run `loregraph build`, or name a scheme.")
        if not self._taxonomy.decided:
            raise UsageError(
                "The taxonomy was learned by an earlier version, and an edit would change all of it."
                " Run `loregraph build`, and look at the new one first."
            )

    def merge(self, label: Term, into: Term) -> str:
        if label in self._topics and into not in self._topics:
            raise UsageError(
                f"{self.quoted(label)} is a topic, and cannot be merged into the concept {self.quoted(into)}."
                " Merge them the other way round."
            )
        self._remember(into)
        # Its name may have been split off that label before.
        self.edit.readmitted += [(into, SKOS.altLabel, name) for name in self.names_of(label)]
        return super().merge(label, into)

    def split(self, label: Term, names: list[str], parts: int | None, keep: bool) -> str:
        self._remember(label)
        undoes_merges = names and self.merged_into(label).keys() >= set(map(str.casefold, names))
        if label not in self._topics or (undoes_merges and parts is None and not keep):
            return super().split(label, names, parts, keep)
        count = max(len(names), 2) if parts is None else parts
        if not max(len(names), 2) <= count <= _MOST_PARTS:
            raise UsageError(f"A topic is split into 2 to {_MOST_PARTS} parts, and into no fewer than have names.")
        if len(set(map(str.casefold, names))) < len(names):
            raise UsageError("The parts need different names.")
        # Its own items were shared out by the first split, which has to stand.
        is_divided = any(p == LG.splitInto for _, p, _ in self.standing.about(label))
        subtopics = [child for child in self.children(label) if child in self._topics]
        for part in TopicParts(self, self._terms, label, subtopics).divide(names, count):
            topic = part.subtopic or self._new_part(part.name)
            self.place(topic, {label: False})
            for child in part.children:
                others = {parent: is_a for parent, is_a in self.parents(child).items() if parent != label}
                self.place(child, {topic: False} | others)
            if not is_divided:
                self._withdraw(topic, LG.seedTerms)
                self.edit.inserted += [(label, LG.splitInto, topic), (topic, LG.seedTerms, literal(part.seeds))]
            self.results.append(topic)
        if not keep:
            self.ban(label, branch=False)
        return f"split {self.quoted(label)} into {self.listed(self.results)}"

    def _new_part(self, name: str) -> Term:
        topic = self._create(name, {}, is_topic=True)
        self._admit(topic, name)
        self.edit.inserted.append((topic, SKOS.prefLabel, literal(name, self.language)))
        return topic

    def ban(self, label: Term, branch: bool) -> str:
        left = [at for at in self.children(label) if at not in self._topics and list(self.parents(at)) == [label]]
        if left and not branch and not self.parents(label):
            raise UsageError(
                f"{self.quoted(label)} is at the top, so these concepts would be under no topic: {self.listed(left)}."
                " Move them, merge it into another topic, or ban its whole branch."
            )
        return super().ban(label, branch)

    def move(self, label: Term, parents: Parents) -> str:
        self._check_kinds(self.name(label), label in self._topics, parents)
        return super().move(label, parents)

    def add(self, name: str, parents: Parents, is_topic: bool, synonyms: list[str]) -> str:
        self._check_kinds(name, is_topic, parents)
        for written in synonyms if is_topic else (name, *synonyms):
            term = index_term(self._terms, written)
            for owner in (label for label, own in self._taxonomy.terms.items() if term in own):
                raise UsageError(f"“{written}” already stands for the label {self.quoted(owner)}.")
        return super().add(name, parents, is_topic, synonyms)

    def _check_kinds(self, name: str, is_topic: bool, parents: Parents) -> None:
        if not is_topic and not parents:
            raise UsageError(f"Only topics are at the top, so the concept “{name}” needs a parent.")
        for parent, is_a in parents.items():
            if is_topic and parent not in self._topics:
                raise UsageError(f"“{name}” is a topic, and cannot go under the concept {self.quoted(parent)}.")
            if is_a and is_topic:
                raise UsageError(f"“{name}” is a topic, and only a concept is a kind of something.")

    def _take(self, triples: Iterable[Triple]) -> None:
        """The enricher's own go when it applies the decision."""
        self.edit.include(Edit(withdrawn=[triple for triple in triples if triple in self._edited]))

    def _state_place(self, label: Term, parents: Parents, is_decision: bool) -> None:
        stated = [triple for parent, is_a in parents.items() for triple in edge_triples(label, parent, is_a)]
        self.edit.readmitted += stated or top_triples(label, SCHEME)
        if is_decision:
            self._take(self._edges_of(label))
            self._remember(label, *parents)
        elif not self._edited.isdisjoint(self._edges_of(label)):
            self.place(label, parents)

    def _state_name(self, label: Term, name: Term, old: str) -> None:
        self._remember(label)
        self.edit.inserted.append((label, SKOS.prefLabel, name))

    def _create(self, name: str, parents: Parents, is_topic: bool) -> Term:
        if is_topic:
            label = self.standing.unused_iri("topic", name, self._members)
            self._topics.add(label)
        else:
            # The IRI that the learner would give it, so that the two are one if it ever proposes the name.
            term = index_term(self._terms, name)
            label = phrase_iri(name, self.language, "term") if term is None else self._terms.iris[term]
            if label in self._members or label in self.standing.gone:
                raise UsageError(
                    self.standing.fate(label) or f"“{name}” already stands for the label {self.quoted(label)}."
                )
        self._remembered.add(label)
        self._withdraw(label, *_REMEMBERING)
        self.edit.inserted.append((label, LG.topicName if is_topic else LG.conceptName, literal(name, self.language)))
        return label

    def _state_gone(self, label: Term, successor: Term | None) -> None:
        self._remember(label)
        if not self._edited.isdisjoint(self._edges_of(label)):
            self.place(label, self.parents(label))
        if (label, SKOS.inScheme, SCHEME) in self._edited:
            self.edit.inserted.append((label, LG.addedTo, SCHEME))

    def _bring_back(self, labels: list[Term]) -> None:
        back, retracted = set(labels), self.standing.retracted
        # One that was deleted with SPARQL may have lost all its triples.
        deleted = {s for s, p, o in retracted if s in back and is_membership(p, o)}
        self.edit.readmitted += [t for t in retracted if t[0] in deleted or (t[2] in deleted and SKOS.holds(t[1]))]
        self.edit.readmitted += [(s, p, o) for s, p, o in retracted if p == LG.kindOf and o in deleted]

    def _remember(self, *labels: Term) -> None:
        """Notes what they and all above them are called, and where they are."""
        above = (at for label in labels for at in self.labels.ancestors(label))
        for label in sorted({*labels, *above} & self._members - self._remembered):
            self._remembered.add(label)
            self._withdraw(label, LG.wasUnder)
            self.edit.inserted += [(label, LG.wasUnder, parent) for parent in self.labels.parents.get(label, ())]
            if all(p not in _REMEMBERING for _, p, _ in self.standing.about(label)):
                is_topic, names = label in self._topics, objects(self.edition, label, SKOS.prefLabel)
                # A person's name for a concept need not be one that texts use.
                is_renamed = any((label, SKOS.prefLabel, name) in self._edited for name in names) and not is_topic
                name = (is_renamed and self.labels.spellings.get(label)) or self.name(label)
                self.edit.inserted.append((label, _REMEMBERING[not is_topic], literal(name, self.language)))
