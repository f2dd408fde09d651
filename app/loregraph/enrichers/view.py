"""One state of the library, as enrichers read it."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from loregraph.enrichers.base import Batch
from loregraph.enrichers.registry import enricher_types
from loregraph.ingest.edits import edited_triples
from loregraph.store import graphs
from loregraph.store.database import Key, State
from loregraph.store.items import read_items
from loregraph.store.models import unpack
from loregraph.store.terms import ITEM_PREFIX, Term, Triple


class LibraryView:
    def __init__(self, state: State) -> None:
        self.state = state
        self.upstream: list[str] = []
        """The enrichers whose results count as known."""
        self._parsed: dict[str, list[Triple]] = {}
        self._models: dict[str, tuple[str | None, Any]] = {}
        self.replaced_models: dict[str, Any] = {}
        self._batches: dict[tuple[str, ...], tuple[Batch, dict[Term, str]]] = {}

    @cached_property
    def stated_graphs(self) -> list[Term]:
        """Sources, then people's edits, which so have the last word."""
        return graphs.public_graphs(self.state, "source") + graphs.public_graphs(self.state, "edits")

    @cached_property
    def buckets(self) -> dict[str, str]:
        """The digest of what is stated in each bucket of items."""
        found = graphs.segments(self.state, self.stated_graphs, graphs.ITEMS)
        return {key.part: digest for key, digest in found.items()}

    @cached_property
    def items_by_bucket(self) -> dict[str, list[Term]]:
        return {bucket: graphs.items_of_segment(self.state, digest) for bucket, digest in self.buckets.items()}

    def retracted(self) -> set[Triple]:
        """Not those about items that are private or removed, which no model may hold."""
        return self._retracted_in_public

    @cached_property
    def _retracted(self) -> set[Triple]:
        return graphs.retractions(self.state)

    @cached_property
    def _retracted_in_public(self) -> set[Triple]:
        if not self._retracted:
            return set()
        absent = {triple[0] for triple in self._retracted if triple[0].startswith(ITEM_PREFIX)}
        absent.update(graphs.items_of_graphs(self.state, graphs.private_graphs(self.state)))
        absent.difference_update(*self.items_by_bucket.values())
        return {triple for triple in self._retracted if triple[0] not in absent}

    def visible(self, triples: list[Triple]) -> list[Triple]:
        return [triple for triple in triples if triple not in self._retracted] if self._retracted else triples

    def knowledge_segments(self) -> dict[Key, str]:
        bundled = graphs.public_graphs(self.state, "bundled")
        learned = [graphs.graph_iri("enricher", name) for name in self.upstream]
        return graphs.segments(self.state, bundled + learned + self.stated_graphs, graphs.SHARED)

    def knowledge(self) -> list[Triple]:
        return self._read(self.knowledge_segments().values())

    def edited(self) -> list[Triple]:
        return self._edited

    @cached_property
    def _edited(self) -> list[Triple]:
        return edited_triples(self.state)

    def learned(self, enricher: str) -> list[Triple]:
        return self.stored(enricher, [graphs.LEARNED])

    def said(self, enricher: str) -> list[Triple]:
        return self.derived(enricher, self.buckets)

    def model_before(self, enricher: str) -> Any:
        return self.replaced_models.get(enricher) or self.model(enricher)

    def _read(self, digests: Iterable[str | None]) -> list[Triple]:
        return self.visible(self._parse(digests))

    def _parse(self, digests: Iterable[str | None]) -> list[Triple]:
        triples = []
        for digest in filter(None, digests):
            if digest not in self._parsed:
                self._parsed[digest] = graphs.read_triples(self.state, digest)
            triples += self._parsed[digest]
        return triples

    def model(self, enricher: str) -> Any:
        digest = self.state.digest(model_key(enricher))
        if enricher not in self._models or self._models[enricher][0] != digest:
            model_type = enricher_types()[enricher].model_type
            self._models[enricher] = digest, digest and unpack(model_type, self.state.blob(digest))
        return self._models[enricher][1]

    def remember(self, enricher: str, model: Any) -> None:
        """Saves unpacking a model that has just been stored."""
        self._models[enricher] = self.state.digest(model_key(enricher)), model

    def everything(self) -> Batch:
        return self.batch(list(self.buckets))[0]

    def batch(self, buckets: list[str]) -> tuple[Batch, dict[Term, str]]:
        """The items of some buckets with what is stated of them, and the bucket of each."""
        if tuple(buckets) not in self._batches:
            facts: list[Triple] = []
            bucket_of: dict[Term, str] = {}
            for bucket in buckets:
                triples = graphs.read_triples(self.state, self.buckets[bucket])
                bucket_of |= dict.fromkeys(graphs.items_in(triples), bucket)
                facts += triples
            facts = self.visible(facts) + self.stated_elsewhere(bucket_of)
            self._batches[tuple(buckets)] = Batch(read_items(facts), self.model, facts), bucket_of
        return self._batches[tuple(buckets)]

    def forget_batches(self) -> None:
        """They refer back to this view, so only the cycle collector would free them."""
        self._batches.clear()

    def stated_elsewhere(self, items: Iterable[Term]) -> list[Triple]:
        """What other files and people's edits say of the items."""
        return [triple for item in items for triple in self._stated_of.get(item, ())]

    @cached_property
    def _stated_of(self) -> dict[Term, list[Triple]]:
        about: dict[Term, list[Triple]] = {}
        for triple in self._read(graphs.segments(self.state, self.stated_graphs, graphs.SHARED).values()):
            about.setdefault(triple[0], []).append(triple)
        return about

    def derived(self, enricher: str, buckets: Iterable[str]) -> list[Triple]:
        return self.visible(self.stored(enricher, buckets))

    def stored(self, enricher: str, parts: Iterable[str]) -> list[Triple]:
        """Some segments of its graph, with what people retracted."""
        graph = graphs.graph_iri("enricher", enricher)
        return self._parse(self.state.digest(Key(graphs.SEGMENT, graph, part)) for part in parts)


def model_key(enricher: str) -> Key:
    return Key(graphs.MODEL, graphs.graph_iri("enricher", enricher))
