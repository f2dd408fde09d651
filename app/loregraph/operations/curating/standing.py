"""The decisions about labels that stand in people's edits."""

from collections.abc import Container, Iterator
from itertools import count

from loregraph.edition import Edition
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.errors import NotFoundError, UsageError
from loregraph.ingest.edits import edited_triples
from loregraph.ingest.gone_labels import gone_labels, merges
from loregraph.operations.lookups import suggestions
from loregraph.results import Named
from loregraph.results.curation import Decision
from loregraph.store import graphs
from loregraph.store.terms import ID, LEARNED_LABEL_PREFIXES, LG, SKOS, Term, Triple, local_name, slug, value_of

_PLACING = (LG.placedUnder, LG.placedAsKindOf)


class Standing:
    def __init__(self, edition: Edition) -> None:
        self._labels = edition.classifier.labels
        self._language = edition.classifier.language
        self.edited, self.retracted = edited_triples(edition.state), graphs.retractions(edition.state)
        self.gone, self._merged = gone_labels(self.edited, self.retracted), merges(self.edited)
        self._about: dict[Term, list[Triple]] = {}
        for triple in self.edited:
            self._about.setdefault(triple[0], []).append(triple)

    def about(self, label: Term) -> list[Triple]:
        return self._about.get(label, [])

    def values(self, label: Term, *predicates: Term) -> list[Term]:
        return [o for _, p, o in self.about(label) if p in predicates]

    def name(self, label: Term) -> str:
        """Of a label that is gone too."""
        if label in self.gone and label.startswith(LEARNED_LABEL_PREFIXES):
            for name in (*self.values(label, SKOS.prefLabel), *self.values(label, LG.topicName, LG.conceptName)):
                return value_of(name)
        return self._labels.name(label, self._language)

    def scheme_of(self, label: Term) -> Term:
        former = sorted(o for s, p, o in self.retracted if s == label and p == SKOS.inScheme)
        return next(iter([*self._labels.schemes.get(label, ()), *former]), LEARNED)

    def is_placed_elsewhere(self, label: Term, parent: Term) -> bool:
        placed = self.values(label, *_PLACING)
        return bool(placed) and parent not in placed

    def unused_iri(self, kind: str, name: str, taken: Container[Term]) -> Term:
        options = (ID[f"{kind}/{slug(name)}{f'-{number}' if number > 1 else ''}"] for number in count(1))
        return next(at for at in options if at not in taken and at not in self.gone and at not in self._about)

    def fate(self, label: Term) -> str | None:
        """Why a label is gone, if it is."""
        if label in self._merged:
            return f"“{self.name(label)}” was merged into “{self.name(self._merged[label])}”."
        if parts := self.values(label, LG.splitInto) if label in self.gone else None:
            return f"“{self.name(label)}” was split into {self._listed(parts)}."
        return f"“{self.name(label)}” is banned. `curate unban` brings it back." if label in self.gone else None

    def fate_of(self, name_or_iri: str) -> str | None:
        return next(map(self.fate, self._gone_called(name_or_iri)), None)

    def find_banned(self, name_or_iri: str, scheme: Term | None) -> Term:
        called = [at for at in self._gone_called(name_or_iri) if scheme in (None, self.scheme_of(at))]
        found = [label for label in called if label not in self._merged]
        if len(found) > 1:
            raise UsageError(f"Several banned labels are called “{name_or_iri}”: {', '.join(map(value_of, found))}")
        if called and not found:
            raise UsageError(f"{self.fate(called[0])} It is not banned; `curate split` separates them again.")
        if not found:
            banned = (self.name(label) for label in self.gone if label not in self._merged)
            raise NotFoundError(f"No label called “{name_or_iri}” is banned.{suggestions(name_or_iri, banned)}")
        return found[0]

    def _gone_called(self, wanted: str) -> list[Term]:
        folded = wanted.strip().casefold()
        return (
            [label for label in self.gone if label == f"<{wanted}>"]
            or [label for label in self.gone if self.name(label).casefold() == folded]
            or [label for label in self.gone if local_name(label).casefold() == folded]
        )

    def decisions(self) -> list[Decision]:
        parts = {o for _, p, o in self.edited if p == LG.splitInto}
        lifted = {o for _, p, o in self.edited if p == LG.hadChild}
        lost: dict[Term, list[Triple]] = {}
        for triple in sorted(
            t for t in self.retracted if t[1] in (SKOS.broader, SKOS.altLabel) and t[2] not in self.gone
        ):
            lost.setdefault(triple[0], []).append(triple)
        found = []
        for label in dict.fromkeys([*self._about, *self.gone, *lost]):
            if label in self.gone:
                told = self._of_gone(label)
            elif label in self._labels.schemes:
                told = self._of_present(label, parts, label in lifted, lost.get(label, []))
            else:
                continue
            scheme = self._named(self.scheme_of(label))
            for kind, others, words in told:
                sentence = f"“{self.name(label)}” {words}"
                found.append(Decision(kind, self._named(label), [*map(self._named, others)], scheme, sentence))
        return sorted(found, key=lambda decision: (decision.scheme.label, decision.label.label.casefold()))

    def _of_gone(self, label: Term) -> Iterator[tuple[str, list[Term], str]]:
        if label in self._merged:
            yield "merge", [self._merged[label]], f"is merged into “{self.name(self._merged[label])}”"
        elif parts := self.values(label, LG.splitInto):
            yield "split", parts, f"is split into {self._listed(parts)}"
        elif not self.values(label, LG.bannedWith):
            below = [s for s, p, o in self.edited if o == label and p == LG.bannedWith]
            yield "ban", below, f"is banned, with {len(below):,} below it" if below else "is banned"

    def _of_present(
        self, label: Term, parts: set[Term], is_lifted: bool, lost: list[Triple]
    ) -> Iterator[tuple[str, list[Term], str]]:
        parents = self._labels.parents.get(label, [])
        where = f"under {self._listed(parents)}" if parents else "at the top"
        placed = self.values(label, *_PLACING)
        is_added = bool(self.values(label, LG.addedTo, SKOS.inScheme))
        # The many moves that a split makes are told as the split.
        is_of_split = label in parts or not parts.isdisjoint(placed)
        is_relinked = self.values(label, SKOS.broader, SKOS.topConceptOf) or any(p == SKOS.broader for _, p, _ in lost)
        if is_added:
            yield "add", parents, f"is added {where}"
        elif (placed and not is_of_split) or (is_relinked and not is_lifted and not placed):
            yield "move", parents, f"is moved {where}"
        if self.values(label, SKOS.prefLabel) and not is_added and label not in parts:
            former = [*map(value_of, self.values(label, LG.topicName, LG.conceptName))]
            yield "rename", [], f"is the new name of “{former[0]}”" if former else "is a new name"
        if own := self.values(label, LG.splitInto):
            yield "split", own, f"is divided into {self._listed(own)}"
        for name in (value_of(o) for _, p, o in lost if p == SKOS.altLabel):
            if name != self.name(label):
                yield "split", [], f"does not mean “{name}”"

    def _named(self, label: Term) -> Named:
        return Named(value_of(label), self.name(label))

    def _listed(self, labels: list[Term]) -> str:
        return ", ".join(f"“{self.name(label)}”" for label in labels)
