"""Links subjects that were given by name or notation to the concepts of the library's vocabularies."""

from collections import defaultdict

from loregraph.ingest.minting import SUBJECTS
from loregraph.store import graphs
from loregraph.store.database import Transaction
from loregraph.store.terms import RDF, RDFS, SKOS, Term, Triple, digest, is_iri, value_of

_NAMING = (SKOS.prefLabel, SKOS.altLabel, SKOS.notation)
"""In order of precedence."""


def link_subjects(transaction: Transaction) -> None:
    """A name stands for the one concept that has it, whichever of the two was added first."""
    records = {iri: record for iri, record in graphs.records(transaction).items() if record.kind in ("source", "edits")}
    # A concept that was merged away no longer competes for its name.
    retracted = graphs.retractions(transaction)
    shared = {
        key: [triple for triple in graphs.read_triples(transaction, stored) if triple not in retracted]
        for key, stored in graphs.segments(transaction, records, graphs.SHARED).items()
    }
    public = [triple for key, triples in shared.items() if not records[key.name].private for triple in triples]
    meant = concepts_meant([triple for triples in shared.values() for triple in triples], public)
    if not meant:
        return
    affected = {key.name for key, triples in shared.items() if any(s in meant or o in meant for s, _, o in triples)}
    for graph in sorted(affected):
        for key, stored in graphs.segments(transaction, [graph]).items():
            graphs.put_segment(transaction, graph, key.part, _linked(graphs.read_triples(transaction, stored), meant))
        # A source's digest stays that of its files, so that adding them again changes nothing.
        if records[graph].kind == "edits":
            records[graph].digest = digest(*transaction.entries(graphs.SEGMENT, graph).values())
            graphs.put_record(transaction, records[graph])
    graphs.put_retractions(transaction, {(s, p, meant.get(o, o)) for s, p, o in retracted})


def concepts_meant(everything: list[Triple], public: list[Triple]) -> dict[Term, Term]:
    """The subjects among `everything` whose name is that of exactly one concept in `public`."""
    in_scheme, named = SKOS.inScheme, SKOS.prefLabel
    subjects = {s for s, p, o in everything if o == SUBJECTS and p == in_scheme}
    if not subjects:
        return {}
    concepts = {s for s, p, o in public if p == in_scheme} - subjects
    called: dict[Term, dict[str, set[Term]]] = {predicate: defaultdict(set) for predicate in _NAMING}
    for s, p, o in public:
        if p in called and s in concepts and not is_iri(o):
            called[p][value_of(o).casefold()].add(s)
    names = {s: value_of(o).casefold() for s, p, o in everything if p == named and s in subjects}
    found = {subject: next(filter(None, (called[p].get(name) for p in _NAMING)), ()) for subject, name in names.items()}
    return {subject: next(iter(options)) for subject, options in found.items() if len(options) == 1}


def _linked(triples: list[Triple], meant: dict[Term, Term]) -> list[Triple]:
    """The name is kept as an `rdfs:label`, so that it outlives the vocabulary."""
    linked = []
    for s, p, o in triples:
        if s not in meant:
            linked.append((s, p, meant.get(o, o)))
        elif p == SKOS.prefLabel:
            linked += [(meant[s], RDF.type, SKOS.Concept), (meant[s], RDFS.label, o)]
    if all(o != SUBJECTS for _, _, o in linked):
        linked = [triple for triple in linked if triple[0] != SUBJECTS]
    return list(dict.fromkeys(linked))
