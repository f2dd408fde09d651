"""Brings enrichers' results up to date within one transaction."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, TypeVar

from pyoxigraph import RdfFormat, parse
from threadpoolctl import threadpool_limits

from loregraph.enrichers.base import AnyEnricher, Earlier, Fitted
from loregraph.enrichers.view import LibraryView, model_key
from loregraph.errors import UsageError
from loregraph.progress import Progress
from loregraph.store import graphs
from loregraph.store.database import Key, State, Transaction
from loregraph.store.graphs import GraphRecord
from loregraph.store.models import are_alike, pack
from loregraph.store.terms import LG, SCHEMA, Term, Triple, digest, to_ntriples

_Triples = TypeVar("_Triples", bound=Collection[Triple])

_BETWEEN_ITEMS = graphs.SHARED + "applied"
"""What `apply` said of things other than items."""
_LABELLING = {SCHEMA.about, LG.isClassified, LG.suggested, LG.vetoed, LG.formerSubject, LG.formerLabel}


@dataclass
class Outcome:
    fitted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    has_forgotten: bool = False
    """Whether models had learned from a source that is no longer public."""


def inputs_digest(enricher: AnyEnricher, view: LibraryView) -> str:
    """Equal digests mean that `fit` would learn the same again. Set `view.upstream` first."""
    state = view.state
    if enricher.follows_knowledge:
        read = [f"{key.name} {stored}" for key, stored in view.knowledge_segments().items()]
    else:
        records = graphs.records(state)
        read = [f"{graph} {records[graph].digest}" for graph in view.stated_graphs]
    earlier = [part or "" for name in (*enricher.requires, *enricher.after) for part in _learned(state, name)]
    retracted = to_ntriples(sorted(view.retracted()))
    return digest(str(enricher.version), enricher.settings.model_dump_json(), retracted, *earlier, *read)


def _learned(state: State, enricher: str) -> tuple[str | None, str | None]:
    """The digests of its model and of the triples that came with it."""
    triples = Key(graphs.SEGMENT, graphs.graph_iri("enricher", enricher), graphs.LEARNED)
    return state.digest(model_key(enricher)), state.digest(triples)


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

    def __init__(
        self, transaction: Transaction, enrichers: dict[str, AnyEnricher], progress: Progress, hidden: Collection[Term]
    ) -> None:
        """`hidden` are the public sources of which a part has just been made private."""
        self._transaction, self._enrichers, self._progress = transaction, enrichers, progress
        self._view = LibraryView(transaction)
        self._earlier = LibraryView(transaction.at(transaction.commit - 1))
        self._records = {r.name: r for r in graphs.records(transaction).values() if r.kind == "enricher"}
        public, private = set(graphs.public_graphs(transaction)).difference(hidden), graphs.private_graphs(transaction)
        secret = private.union(hidden)
        self._indiscreet = {name for name, record in self._records.items() if not secret.isdisjoint(record.used)}
        """Those that learned from something which is now private."""
        self._tainted = {name for name, record in self._records.items() if not public.issuperset(record.used)}
        """Those that learned from a source which has been removed or made private."""
        self._changed_models: set[str] = set()
        self._revised: set[str] = set()
        """Those whose models people's edits have changed."""
        self._known: dict[tuple[str, ...], set[str]] = {}
        """For each batch, the enrichers whose triples are among its facts."""
        self._outcome = Outcome(has_forgotten=bool(self._tainted))

    def run(self, wanted: Collection[str], afresh: bool = False) -> Outcome:
        """Fits the wanted enrichers if they are out of date, and applies all that have a model to what changed.

        `afresh` fits them in any case, and with no previous model.
        """
        restated = _restated(self._earlier, self._view)
        touched = _touched_buckets(self._earlier, self._view, {s for s, p, _ in restated if p not in _LABELLING})
        items_stand = not touched
        is_edited = _edits(self._earlier.state) != _edits(self._transaction)
        # The buckets where items have other labels now, by an edit or a revision, but the same texts.
        relabelled = _touched_buckets(self._earlier, self._view, {s for s, _, _ in restated}) if restated else set()
        for name in self._records.keys() - self._enrichers.keys():
            self._drop_stale_results(self._records[name], touched | relabelled)
        if any(
            name in self._enrichers and self._enrichers[name].version != r.version for name, r in self._records.items()
        ):
            self._outcome.notes.append("This version of Loregraph learns differently, so it has learned anew.")
        # More threads gain little on these shapes, and would make results depend on the machine.
        with threadpool_limits(1):
            for name, enricher in self._enrichers.items():
                record = self._records.get(name)
                if record is None and name not in wanted:
                    continue
                # Results that were learned from an earlier model must not outlive it.
                earlier = (*enricher.requires, *enricher.after)
                undermined = not self._changed_models.isdisjoint(earlier)
                unsettled = not enricher.revises and not self._revised.isdisjoint(earlier)
                is_resumable = (
                    record is not None and record.version == enricher.version and not (afresh and name in wanted)
                )
                reusable = is_resumable and name not in self._tainted
                may_continue = reusable or (is_resumable and enricher.outlasts_removal and name not in self._indiscreet)
                is_due = name in wanted or undermined or unsettled or enricher.follows_knowledge or not reusable
                is_fitted = is_due and self._fit(enricher, record if may_continue else None)
                if enricher.revises and is_edited and not is_fitted:
                    self._revise(enricher)
                everything = undermined or unsettled or name in self._changed_models
                texts_stand = items_stand and reusable and not undermined
                if name in self._revised and not everything:
                    relabelled |= self._apply(enricher, touched, True, texts_stand)
                else:
                    stale = touched if enricher.reads_only_texts else touched | relabelled
                    touched |= self._apply(enricher, stale, everything, texts_stand and enricher.follows_knowledge)
                self._view.upstream.append(name)
        self._view.forget_batches()
        return self._outcome

    def _drop_stale_results(self, uninstalled: GraphRecord, touched: set[str]) -> None:
        if uninstalled.name in self._tainted:
            graphs.drop_graph(self._transaction, uninstalled.iri)
        for key in self._earlier.state.entries(graphs.SEGMENT, uninstalled.iri, graphs.ITEMS):
            if key.part in touched:
                self._transaction.put(key, b"")

    def _fit(self, enricher: AnyEnricher, record: GraphRecord | None) -> bool:
        """False if it is up to date."""
        transaction, view, name = self._transaction, self._view, enricher.name
        inputs = inputs_digest(enricher, view)
        if record and record.digest == inputs:
            return False
        self._progress(name, 0, 2)
        before, previous = _learned(transaction, name), view.model(name) if record else None
        fitted = enricher.fit(view, previous)
        self._store(enricher, fitted, previous)
        new = GraphRecord("enricher", name, digest=inputs, version=enricher.version, notes=fitted.notes)
        new.used = self._graphs_read(enricher)
        graphs.put_record(transaction, new)
        after = _learned(transaction, name)
        # A model that `fit` changed in place can no longer be compared.
        comparable = previous is not None and previous is not fitted.model and after[1] == before[1]
        if record is None or (after != before and not (comparable and are_alike(previous, fitted.model))):
            self._changed_models.add(name)
            self._outcome.fitted.append(name)
        elif not enricher.follows_knowledge:
            self._outcome.fitted.append(name)
        self._outcome.notes += fitted.notes
        return True

    def _revise(self, enricher: AnyEnricher) -> None:
        """Its record stays as it is, since it has still not learned from the edits."""
        previous = self._view.model(enricher.name)
        if revised := enricher.revise(self._view, previous):
            self._store(enricher, revised, previous, keep_model=revised.model is previous)
            if revised.model is not previous and not are_alike(previous, revised.model):
                self._revised.add(enricher.name)

    def _store(self, enricher: AnyEnricher, fitted: Fitted[Any], previous: Any, keep_model: bool = False) -> None:
        name, triples = enricher.name, _checked(enricher, dict.fromkeys(fitted.triples))
        if not keep_model:
            self._transaction.put(model_key(name), pack(fitted.model))
            self._view.remember(name, fitted.model)
            self._view.replaced_models[name] = previous
        graphs.put_segment(self._transaction, graphs.graph_iri("enricher", name), graphs.LEARNED, triples)

    def _graphs_read(self, enricher: AnyEnricher) -> list[Term]:
        view, stated = self._view, self._view.stated_graphs
        if enricher.follows_knowledge:
            with_knowledge = {key.name for key in view.knowledge_segments()}
            stated = [graph for graph in stated if graph in with_knowledge]
        earlier = [other for other in view.upstream if other in (*enricher.requires, *enricher.after)]
        return stated + [graphs.graph_iri("enricher", other) for other in earlier]

    def _apply(self, enricher: AnyEnricher, touched: set[str], everything: bool, texts_stand: bool) -> set[str]:
        """Returns the buckets that it was applied to, where later enrichers now have other facts to read."""
        transaction, view, name = self._transaction, self._view, enricher.name
        graph = graphs.graph_iri("enricher", name)
        if not everything and not touched:
            return set()
        model = view.model(name)
        speaks_of_others = transaction.digest(Key(graphs.SEGMENT, graph, _BETWEEN_ITEMS)) is not None
        everything = everything or speaks_of_others or enricher.relates_items(model)
        buckets = [bucket for bucket in view.buckets if everything or bucket in touched]
        parts = {}
        if buckets or everything:
            self._progress(name, 1, 2)
            batch, bucket_of = view.batch(buckets)
            known = self._known.setdefault(tuple(buckets), set())
            for other in view.upstream:
                batch.facts += [] if other in known else view.derived(other, buckets)
            if texts_stand:
                said = enricher.reapply(model, batch, Earlier(view.model_before(name), view.stored(name, buckets)))
            else:
                said = enricher.apply(model, batch)
            triples = _checked(enricher, list(said))
            batch.facts += view.visible(triples)
            known.update(view.upstream, [name])
            parts = graphs.by_bucket(triples, bucket_of, _BETWEEN_ITEMS)
            self._progress(name, 2, 2)
        stored = [key.part for key in transaction.entries(graphs.SEGMENT, graph, graphs.ITEMS)]
        for part in {*(set(stored) - view.buckets.keys()), *buckets, _BETWEEN_ITEMS}:
            graphs.put_segment(transaction, graph, part, sorted(parts.get(part, ())))
        return set(buckets)


def _edits(state: State) -> tuple[dict[Key, str], str | None]:
    return graphs.segments(state, graphs.public_graphs(state, "edits")), state.digest(graphs.RETRACTIONS)


def _restated(earlier: LibraryView, view: LibraryView) -> set[Triple]:
    """The triples outside the buckets that came, went, or were retracted or readmitted."""
    state = view.state
    triples = graphs.retractions(state) ^ graphs.retractions(earlier.state)
    was, now = (graphs.segments(side.state, side.stated_graphs, graphs.SHARED) for side in (earlier, view))
    for key in {key for key, _ in was.items() ^ now.items()}:
        old, new = (set(graphs.read_triples(state, side.get(key))) for side in (was, now))
        triples |= old ^ new
    return triples


def _touched_buckets(earlier: LibraryView, view: LibraryView, subjects: set[Term]) -> set[str]:
    """Those that changed or went, and those holding one of the subjects, of which something else is now said."""
    touched = {bucket for bucket, _ in view.buckets.items() ^ earlier.buckets.items()}
    for bucket in touched & earlier.buckets.keys():
        subjects.update(graphs.items_of_segment(view.state, earlier.buckets[bucket]))
    # Several files may describe one item, and it must be read whole.
    found = touched & view.buckets.keys()
    while found or subjects:
        subjects.update(*(view.items_by_bucket[bucket] for bucket in found))
        found = {bucket for bucket, items in view.items_by_bucket.items() if not subjects.isdisjoint(items)} - touched
        touched, subjects = touched | found, set()
    return touched


def _checked(enricher: AnyEnricher, triples: _Triples) -> _Triples:
    """One malformed term from a third party would make the whole commit unreadable."""
    if not type(enricher).__module__.startswith("loregraph."):
        try:
            for _ in parse(to_ntriples(triples), RdfFormat.N_TRIPLES):
                pass
        except (SyntaxError, ValueError) as error:
            raise UsageError(f"The enricher {enricher.name} returned a malformed triple: {error}.") from None
    return triples
