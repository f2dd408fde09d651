"""The graphs that every library has: the ontology and the standing rules."""

from functools import cache

from pyoxigraph import RdfFormat

from loregraph.ingest.rdf import parse_rdf
from loregraph.knowledge import knowledge_path
from loregraph.reasoning.standing import standing_rules
from loregraph.reasoning.swrl import rule_triples
from loregraph.store import graphs
from loregraph.store.database import Transaction
from loregraph.store.terms import Triple


@cache
def _contents() -> dict[str, list[Triple]]:
    return {
        "ontology": parse_rdf(knowledge_path("ontology/core.ttl").read_bytes(), RdfFormat.TURTLE, "core.ttl"),
        "standing-rules": list(dict.fromkeys(triple for rule in standing_rules() for triple in rule_triples(rule))),
    }


def store_bundled(transaction: Transaction) -> None:
    for name, triples in _contents().items():
        record = graphs.GraphRecord("bundled", name)
        graphs.put_record(transaction, record)
        graphs.put_segment(transaction, record.iri, graphs.SHARED, triples)
