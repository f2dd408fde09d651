"""Says which labels are right for items, by their subjects."""

from collections import Counter
from dataclasses import replace
from functools import partial

from loregraph.edition import Edition
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.enrichers.view import LibraryView
from loregraph.enrichers.vocabularies import read_vocabularies
from loregraph.errors import UsageError
from loregraph.ingest.subject_links import concepts_meant
from loregraph.operations.schemes import named
from loregraph.operations.trials import Case, label_counts
from loregraph.reasoning.labels import Labels
from loregraph.store.items import Item
from loregraph.store.terms import ID, Term, Triple, value_of


class AnswerKey:
    """For the scheme that is named, or else the one that holds the most of the tested items' subjects."""

    def __init__(
        self, edition: Edition, tested: list[Item], stored: list[Item], facts: list[Triple], scheme: str | None
    ) -> None:
        self._named = partial(named, edition)
        gold = _gold_by_scheme(edition, tested + stored, facts)
        uses = +Counter({at: sum(map(len, own[: len(tested)])) for at, own in gold.items()})
        self._used = [at for at, _ in uses.most_common()]
        chosen = next(iter(self._used), None) if scheme is None else edition.find_scheme(scheme)
        if chosen is None or chosen not in uses:
            raise UsageError(self._nothing_to_test(tested, chosen))
        self.scheme = chosen
        self.cases = [Case(*pair) for pair in zip(tested, gold[chosen], strict=False)]
        self.taught = label_counts(gold[chosen][len(tested) :])
        self.notes = [self._other_schemes(chosen)] if scheme is None and self._used[1:] else []

    def _other_schemes(self, chosen: Term) -> str:
        others = ", ".join(self._named(scheme).label for scheme in self._used if scheme != chosen)
        return others and f"The items have subjects in other schemes, which --scheme chooses: {others}."

    def _nothing_to_test(self, tested: list[Item], chosen: Term | None) -> str:
        subject = next((subject for item in tested for subject in item.subjects), None)
        if subject is None:
            return 'No item has subjects to compare with. Name files whose items have "subjects".'
        start = f"None of the items' subjects, such as {value_of(subject)}, is in"
        if chosen is None:
            return f"{start} a scheme of the library. Add their vocabulary, and build."
        return f"{start} “{self._named(chosen).label}”. {self._other_schemes(chosen)}".strip()


def _gold_by_scheme(edition: Edition, items: list[Item], facts: list[Triple]) -> dict[Term, list[set[Term]]]:
    """Subjects are read as for training: a name may stand for a concept, and one in no vocabulary joins "Subjects"."""
    named_subjects = [triple for triple in facts if triple[0].startswith(f"<{ID.base}subject/")]
    knowledge = LibraryView(edition.state).knowledge() + named_subjects
    meant = concepts_meant(knowledge, knowledge)
    items = [replace(item, subjects=[meant.get(subject, subject) for subject in item.subjects]) for item in items]
    schemes_of = edition.classifier.labels.schemes
    present = {scheme for schemes in schemes_of.values() for scheme in schemes}
    gold = {
        vocabulary.scheme: [{vocabulary.labels[at] for at in row} for row in vocabulary.tags.tolil().rows]
        for vocabulary in read_vocabularies(knowledge, Labels.read(knowledge), items, set())[0]
        if vocabulary.scheme in present
    }
    return gold | {LEARNED: [{s for s in item.subjects if LEARNED in schemes_of.get(s, ())} for item in items]}
