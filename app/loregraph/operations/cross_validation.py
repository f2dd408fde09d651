"""Tests a library on its own tagged items, each part with rules that were learned without it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from loregraph.edition import Edition
from loregraph.enrichers.base import Batch
from loregraph.enrichers.rules import Rules
from loregraph.enrichers.taxonomy import Taxonomy
from loregraph.enrichers.view import LibraryView
from loregraph.errors import UsageError
from loregraph.ingest.minting import SUBJECTS
from loregraph.ingest.sources import put_stated
from loregraph.operations.trials import Case, Examiner, Trial, label_counts, text_key
from loregraph.progress import Progress, silent
from loregraph.settings import FILE_NAME
from loregraph.store import graphs
from loregraph.store.database import Database, Transaction
from loregraph.store.terms import RDF, Term
from loregraph.writer import Writer


def cross_validate(
    edition: Edition,
    everything: Batch,
    cases: list[Case],
    examiner: Examiner,
    folds: int,
    progress: Progress,
) -> list[Trial]:
    keys = {item.iri: text_key(item) for item in everything.items}
    # Keys are hashes, so their order is a shuffle that depends on nothing but the texts.
    fold_of = {key: at % folds for at, key in enumerate(sorted({keys[item.iri] for item, _ in cases}))}
    if len(fold_of) < folds:
        raise UsageError(f"{folds} folds need as many different tagged texts, and the library has {len(fold_of)}.")
    trials = []
    for fold in range(folds):
        progress("folds", fold, folds)
        held_out = {item for item, key in keys.items() if fold_of.get(key) == fold}
        taught = label_counts(gold for item, gold in cases if item.iri not in held_out)
        with _trained_without(edition, held_out) as trained:
            tested = [case for case in cases if case.item.iri in held_out]
            trials += examiner.examine(trained, tested, everything.facts, taught)
    progress("folds", folds, folds)
    return trials


@contextmanager
def _trained_without(edition: Edition, held_out: set[Term]) -> Iterator[Edition]:
    with TemporaryDirectory(prefix="loregraph-fold-") as scratch:
        folder = Path(scratch)
        if (edition.folder / FILE_NAME).is_file():
            shutil.copyfile(edition.folder / FILE_NAME, folder / FILE_NAME)
        with Database(folder).write() as transaction:
            transaction.summary = "copy"
            _copy_stated(edition, held_out, transaction)
        # People's rules may build on the learned topics.
        has_taxonomy = graphs.graph_iri("enricher", Taxonomy.name) in graphs.records(edition.state)
        Writer(folder, silent).build([], [Rules.name, *[Taxonomy.name] * has_taxonomy], None)
        yield Edition(folder, Database(folder).head())


def _copy_stated(edition: Edition, held_out: set[Term], transaction: Transaction) -> None:
    """Public sources and people's edits, with nothing that is said of the held-out items."""
    state, records = edition.state, graphs.records(edition.state)
    parts_of = {
        graph: {
            key.part: [triple for triple in graphs.read_triples(state, stored) if triple[0] not in held_out]
            for prefix in (graphs.ITEMS, graphs.SHARED)
            for key, stored in graphs.segments(state, [graph], prefix).items()
        }
        for graph in LibraryView(state).stated_graphs
    }
    # A subject that exists only because a held-out item has it would give that item's answer away.
    used = {o for parts in parts_of.values() for triples in parts.values() for _, p, o in triples if p != RDF.type}
    unseen = {label for label, schemes in edition.classifier.labels.schemes.items() if schemes == [SUBJECTS]} - used
    for graph, parts in parts_of.items():
        kept = {part: [triple for triple in triples if triple[0] not in unseen] for part, triples in parts.items()}
        put_stated(transaction, records[graph], kept)
    graphs.put_retractions(transaction, (triple for triple in graphs.retractions(state) if triple[0] not in held_out))
