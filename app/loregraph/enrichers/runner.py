"""Brings enrichers' results up to date within one transaction."""

from collections.abc import Collection
from dataclasses import dataclass, field

from threadpoolctl import threadpool_limits

from loregraph.enrichers.base import AnyEnricher
from loregraph.enrichers.view import LibraryView, model_key
from loregraph.progress import Progress
from loregraph.store import graphs
from loregraph.store.database import State, Transaction
from loregraph.store.graphs import GraphRecord
from loregraph.store.models import pack
from loregraph.store.terms import Term, digest

_BETWEEN_ITEMS = graphs.SHARED + "applied"
"""What `apply` said of things other than items."""


@dataclass
class Outcome:
    fitted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def inputs_digest(enricher: AnyEnricher, view: LibraryView) -> str:
    """Equal digests mean that `fit` would learn the same again. Set `view.upstream` first."""
    state = view.state
    if enricher.follows_knowledge:
        read = sorted(view.knowledge_segments().values())
    else:
        records = graphs.records(state)
        read = [f"{graph} {records[graph].digest}" for graph in view.stated_graphs]
    earlier = [state.digest(model_key(name)) or "" for name in (*enricher.requires, *enricher.after)]
    retracted = state.digest(graphs.RETRACTIONS) or ""
    return digest(str(enricher.version), enricher.settings.model_dump_json(), retracted, *earlier, *read)


def out_of_date(state: State, enrichers: dict[str, AnyEnricher]) -> dict[str, bool]:
    """For each enricher that has run."""
    view, records = LibraryView(state), graphs.records(state)
    found: dict[str, bool] = {}
    for name, enricher in enrichers.items():
        if record := records.get(graphs.graph_iri("enricher", name)):
            behind = not enricher.follows_knowledge and any(map(found.get, (*enricher.requires, *enricher.after)))
            found[name] = behind or record.digest != inputs_digest(enricher, view)
            view.upstream.append(name)
    return found


class Runner:
    """Call `run` after the transaction's other changes."""

    def __init__(self, transaction: Transaction, enrichers: dict[str, AnyEnricher], progress: Progress) -> None:
        self._transaction, self._enrichers, self._progress = transaction, enrichers, progress
        self._view = LibraryView(transaction)
        self._records = graphs.records(transaction)
        self._changed_models: set[str] = set()
        self._known: dict[tuple[str, ...], set[str]] = {}
        """For each batch, the enrichers whose triples are among its facts."""
        self._outcome = Outcome()

    def run(self, wanted: Collection[str]) -> Outcome:
        """Fits the wanted enrichers if they are out of date, and applies all that have a model to what changed."""
        touched = self._touched_buckets()
        # More threads gain little on these shapes, and would make results depend on the machine.
        with threadpool_limits(1):
            for name, enricher in self._enrichers.items():
                record = self._records.get(graphs.graph_iri("enricher", name))
                if record is None and name not in wanted:
                    continue
                # Results that were learned from an earlier model must not outlive it.
                undermined = not self._changed_models.isdisjoint((*enricher.requires, *enricher.after))
                if name in wanted or undermined or enricher.follows_knowledge:
                    self._fit(enricher, record)
                self._apply(enricher, touched, everything=undermined or name in self._changed_models)
                self._view.upstream.append(name)
        return self._outcome

    def _fit(self, enricher: AnyEnricher, record: GraphRecord | None) -> None:
        view, name = self._view, enricher.name
        inputs = inputs_digest(enricher, view)
        if record and record.digest == inputs:
            return
        self._progress(name, 0, 2)
        previous = view.model(name) if record and record.version == enricher.version else None
        fitted = enricher.fit(view, previous)
        before = self._transaction.digest(model_key(name))
        self._transaction.put(model_key(name), pack(fitted.model))
        view.remember(name, fitted.model)
        if self._transaction.digest(model_key(name)) != before:
            self._changed_models.add(name)
        earlier = [other for other in view.upstream if other in (*enricher.requires, *enricher.after)]
        used = view.stated_graphs + [graphs.graph_iri("enricher", other) for other in earlier]
        new = GraphRecord("enricher", name, digest=inputs, version=enricher.version, used=used, notes=fitted.notes)
        graphs.put_record(self._transaction, new)
        graphs.put_segment(self._transaction, new.iri, graphs.LEARNED, dict.fromkeys(fitted.triples))
        self._outcome.fitted.append(name)
        self._outcome.notes += fitted.notes

    def _apply(self, enricher: AnyEnricher, touched: set[str], everything: bool) -> None:
        view, name = self._view, enricher.name
        graph, model = graphs.graph_iri("enricher", name), view.model(name)
        stored = [key.part for key in self._transaction.entries(graphs.SEGMENT, graph, graphs.ITEMS)]
        everything = everything or (bool(touched) and enricher.relates_items(model))
        buckets = [bucket for bucket in view.buckets if everything or bucket in touched]
        parts = {}
        if buckets or everything:
            self._progress(name, 1, 2)
            batch, bucket_of = view.batch(buckets)
            known = self._known.setdefault(tuple(buckets), set())
            for other in view.upstream:
                batch.facts += [] if other in known else view.derived(other, buckets)
            triples = list(enricher.apply(model, batch))
            batch.facts += view.visible(triples)
            known.update(view.upstream, [name])
            parts = graphs.by_bucket(triples, bucket_of, _BETWEEN_ITEMS)
        gone = [bucket for bucket in stored if bucket not in view.buckets]
        for part in (*buckets, *gone, *([_BETWEEN_ITEMS] if everything else [])):
            graphs.put_segment(self._transaction, graph, part, sorted(parts.get(part, ())))
        if buckets or name in self._outcome.fitted:
            self._progress(name, 2, 2)

    def _touched_buckets(self) -> set[str]:
        """Those that this transaction changed or removed, or holding an item that it said something of elsewhere."""
        transaction, view = self._transaction, self._view
        earlier = LibraryView(transaction.at(transaction.commit - 1))
        touched = {bucket for bucket, _ in view.buckets.items() ^ earlier.buckets.items()}
        subjects: set[Term] = {triple[0] for triple in view.retracted() ^ earlier.retracted()}
        was, now = (graphs.segments(side.state, side.stated_graphs, graphs.SHARED) for side in (earlier, view))
        for key in {key for key, _ in was.items() ^ now.items()}:
            old, new = (set(graphs.read_triples(transaction, side.get(key))) for side in (was, now))
            subjects.update(triple[0] for triple in old ^ new)
        if subjects:
            for bucket in view.buckets.keys() - touched:
                if not subjects.isdisjoint(graphs.items_of_segment(transaction, view.buckets[bucket])):
                    touched.add(bucket)
        return touched
