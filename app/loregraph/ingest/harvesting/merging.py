"""Merges harvested records into their source. An item stays in its bucket, so few segments change."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from loregraph.errors import UnreadableError
from loregraph.ingest.decoding import parse_xml
from loregraph.ingest.harvesting.spool import Fetched
from loregraph.ingest.minting import Minter
from loregraph.ingest.reading import Warn, some_of
from loregraph.ingest.records.xml_records import describe_oai_record
from loregraph.ingest.sources import put_stated
from loregraph.ingest.subject_links import link_subjects
from loregraph.store import graphs
from loregraph.store.database import Transaction
from loregraph.store.graphs import GraphRecord
from loregraph.store.terms import ID, SKOS, Term, Triple, mint

_MEMBER = "oai"


@dataclass
class Delivery:
    items: dict[Term, list[Triple]] = field(default_factory=dict)
    """No triples for one that is deleted."""
    shared: dict[Triple, None] = field(default_factory=dict)
    unreadable: set[Term] = field(default_factory=set)


def described(records: Iterable[Fetched], minter: Minter, warn: Warn) -> Delivery:
    delivery, unreadable = Delivery(), []
    for identifier, _, xml in records:
        item = mint("item", minter.source, identifier)
        try:
            description = describe_oai_record(parse_xml(xml), minter, warn).description if xml else None
        except UnreadableError as error:
            warn(str(error))
            description = None
        if description is not None:
            triples = dict.fromkeys(minter.item(identifier, description)[1])
            delivery.items[item] = [triple for triple in triples if triple[0] == item]
            delivery.shared.update((triple, None) for triple in triples if triple[0] != item)
        elif xml:
            unreadable.append(identifier)
            delivery.unreadable.add(item)
        else:
            delivery.items[item] = []
    if unreadable:
        warn(f"Records with no metadata in a format that is read were left out: {some_of(unreadable)}.")
    return delivery


def merge(transaction: Transaction, source: GraphRecord, delivery: Delivery, is_whole: bool) -> tuple[int, int, int]:
    """How many items were added, changed and deleted. A whole delivery deletes the items that it lacks."""
    stored = graphs.segments(transaction, [source.iri])
    before = _items_by_bucket(transaction, source)
    buckets = {bucket: dict(items) for bucket, items in before.items()}
    bucket_prefix, shared = graphs.member_prefixes(source.name, _MEMBER)
    new = dict(delivery.items)
    for items in buckets.values():
        for item, triples in items.items():
            items[item] = new.pop(item, [] if is_whole and item not in delivery.unreadable else triples)
    number = int(max(buckets, default="0").rpartition("/")[2])
    for item in filter(new.get, new):
        number += len(buckets.get(f"{bucket_prefix}{number:06}", ())) >= graphs.BUCKET_SIZE
        buckets.setdefault(f"{bucket_prefix}{number:06}", {})[item] = new[item]
    parts = {bucket: [triple for triples in items.values() for triple in triples] for bucket, items in buckets.items()}
    known = list(graphs.graph_triples(transaction, [source.iri], graphs.SHARED))
    parts[shared] = _still_used(_joined(known, delivery.shared), parts.values())
    put_stated(transaction, source, parts)
    # What is stored has its subjects linked, so only now can the two be compared.
    link_subjects(transaction)
    old, now = (
        {item: triples for items in side.values() for item, triples in items.items()}
        for side in (before, _items_by_bucket(transaction, source))
    )
    changed = sum(
        item in old and triples != old[item] and set(triples) != set(old[item]) for item, triples in now.items()
    )
    counts = len(now.keys() - old.keys()), changed, len(old.keys() - now.keys())
    if not any(counts):
        for key in graphs.segments(transaction, [source.iri]) | stored:
            transaction.put(key, transaction.blob(stored.get(key)))
    return counts


def _items_by_bucket(transaction: Transaction, source: GraphRecord) -> dict[str, dict[Term, list[Triple]]]:
    found = graphs.segments(transaction, [source.iri], graphs.ITEMS)
    return {key.part: _by_subject(graphs.read_triples(transaction, stored)) for key, stored in found.items()}


def _by_subject(triples: Iterable[Triple]) -> dict[Term, list[Triple]]:
    found = defaultdict(list)
    for triple in triples:
        found[triple[0]].append(triple)
    return found


def _joined(known: list[Triple], new: Iterable[Triple]) -> set[Triple]:
    """A subject keeps the spelling that it first came with."""
    named = {s for s, p, _ in known if p == SKOS.prefLabel and ID.holds(s)}
    return {*known, *(triple for triple in new if triple[1] != SKOS.prefLabel or triple[0] not in named)}


def _still_used(shared: set[Triple], buckets: Iterable[list[Triple]]) -> list[Triple]:
    unused, kept = _by_subject(shared), []
    wanted = {o for triples in buckets for _, _, o in triples if o in unused}
    while wanted:
        found = [triple for subject in wanted for triple in unused.pop(subject)]
        kept += found
        wanted = {o for _, _, o in found if o in unused}
    return sorted(kept)
