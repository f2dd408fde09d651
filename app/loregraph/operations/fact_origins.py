"""Single facts as steps of a proof: in words, and with where they come from or why they are missing."""

from functools import cached_property

from loregraph.edition import Edition
from loregraph.operations.inferring import Asserted
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.new_words import WordFinder
from loregraph.reasoning.rules import Atom, is_builtin, is_variable
from loregraph.reasoning.syntax import abbreviate, write_atom
from loregraph.results import Evidence, ItemDetails, Match, Weighing
from loregraph.results.proofs import Step
from loregraph.store import graphs
from loregraph.store.terms import LG, RDF, SCHEMA, SKOS, Term, Triple, is_iri, local_name, value_of
from loregraph.text.tokens import Document, tokenise

_VERBS = {
    LG.hasTerm: ("has the term", "lacks the term"),
    LG.inTopic: ("is in the topic", "is not in the topic"),
    LG.isClassified: ("is classified as", "is not classified as"),
    LG.suggested: ("scores enough for", "does not score enough for"),
    LG.vetoed: ("has a veto on", "has no veto on"),
    SCHEMA.about: ("has the subject", "does not have the subject"),
    SCHEMA.hasPart: ("has the part", "does not have the part"),
    SKOS.broader: ("is under", "is not under"),
    RDF.type: ("is of the class", "is not of the class"),
}
_ORIGINS = {
    "source": "stated by the source “{}”",
    "enricher": "found by the enricher “{}”",
    "edits": "stated by a person",
    "bundled": "stated by the bundled {}",
}
_LONGEST_VALUE, _MATCHES_SHOWN = 60, 20


class FactOrigins:
    """For the proofs about one item."""

    def __init__(self, edition: Edition, asserted: Asserted, item: Term) -> None:
        self._edition, self._asserted, self._item = edition, asserted, item
        self._classifier = edition.classifier
        self._labels: Labels = edition.classifier.labels
        self._records = graphs.records(edition.state)

    def name(self, term: Term) -> str:
        if is_variable(term) or not is_iri(term):
            text = abbreviate(term)
            return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…"
        if term in self._labels.names:
            return self._labels.name(term, self._classifier.language)
        titles = (t for p in (SCHEMA.name, SCHEMA.identifier) for t in self._asserted.match((term, p, None)))
        return next((f"“{value_of(title)}”" for _, _, title in titles), local_name(term))

    def step(self, atom: Atom, holds: bool, basis: str, reason: str = "") -> Step:
        predicate, *arguments = atom
        if is_builtin(atom):
            statement = f"{abbreviate(predicate)}({', '.join(map(self.name, arguments))})"
        else:
            subject = "the item" if atom[1] == self._item else self.name(atom[1])
            verb = _VERBS.get(predicate, (f"has {abbreviate(predicate)}", f"has no {abbreviate(predicate)}"))
            is_word = predicate == LG.hasTerm and is_iri(atom[2])
            statement = (
                f"{subject} {verb[not holds]} {f'“{self._spelling(atom[2])}”' if is_word else self.name(atom[2])}"
            )
        return Step(statement, holds, basis, reason, write_atom(atom))

    def asserted(self, fact: Triple) -> Step:
        subject, predicate, value = fact
        records = [self._records[graph] for graph in sorted(self._asserted.origins(fact))]
        reason = " and ".join(_ORIGINS[record.kind].format(record.name) for record in records)
        step = self.step((predicate, subject, value), True, "asserted", reason)
        if subject == self._item and predicate == LG.hasTerm and is_iri(value):
            step.matches = self._occurrences(value)
        elif subject == self._item and predicate == LG.inTopic:
            tags = (tag for tag in self._details.labels if any(on.iri == value_of(value) for on in tag.path))
            step.steps = [_evidence_step(e) for tag in tags for e in tag.evidence if e.kind == "topic"]
        elif subject == self._item and predicate == LG.suggested and (weighing := self.weigh(value)):
            _add_weighing(step, weighing)
        return step

    def missing(self, atom: Atom) -> Step:
        step = self.step(atom, False, "missing")
        if atom[:2] == (LG.hasTerm, self._item) and is_iri(atom[2]) and (found := self._occurrences(atom[2])):
            step.reason, step.matches = "it occurs, but only in passing or inside a longer term", found
        elif atom[:2] == (LG.suggested, self._item) and (weighing := self.weigh(atom[2])):
            _add_weighing(step, weighing)
            step.steps += [Step(f"the item lacks “{term}”", False, "missing") for term in weighing.missing]
        if not is_builtin(atom) and (atom[1], atom[0], atom[2]) in self._asserted.retracted:
            step.basis, step.reason = "retracted", "a person retracted it"
        return step

    def weigh(self, label: Term) -> Weighing | None:
        return self._classifier.weigh(self._edition.stated(self._item), label)

    @cached_property
    def _details(self) -> ItemDetails:
        return self._edition.item(value_of(self._item))

    def _spelling(self, term: Term) -> str:
        labels = self._labels
        return self._classifier.model.phrases.get(term) or labels.spellings.get(term) or labels.name(term)

    def _occurrences(self, term: Term) -> list[Match]:
        item = self._details
        tokens = tokenise([Document(item.title, item.text, item.language)], self._classifier.language)
        found, locator = WordFinder([self._spelling(term)]).mentions(tokens), tokens.locator(0)
        places = sorted(zip(found.starts.tolist(), found.lengths.tolist(), strict=True))
        return [Match(*locator.span(*place)) for place in places[:_MATCHES_SHOWN]]


def _add_weighing(step: Step, weighing: Weighing) -> None:
    step.reason = f"its weighted rule gives {weighing.score:.2f}, where the threshold is {weighing.threshold:.2f}"
    step.rule, step.steps = weighing.rule, list(map(_evidence_step, weighing.evidence))


def _evidence_step(evidence: Evidence) -> Step:
    share = "" if evidence.share is None else f" ({evidence.share:.0%} of the score)"
    effect = "" if evidence.effect is None else f" ({evidence.effect:+.2f})"
    return Step(
        f"the item {evidence.reason}{share}{effect}", (evidence.effect or 0) >= 0, "evidence", matches=evidence.matches
    )
