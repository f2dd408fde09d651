"""People's edits: what they insert goes into a graph of its own, and what they delete is retracted for good."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from pyoxigraph import RdfFormat, Store, parse

from loregraph.errors import UnreadableError, UsageError
from loregraph.ingest.linked_data import normalised
from loregraph.ingest.minting import Minter
from loregraph.ingest.rdf import parse_rdf
from loregraph.ingest.reading import some_of
from loregraph.ingest.sources import put_stated, stated_triples
from loregraph.store import graphs
from loregraph.store.database import State, Transaction
from loregraph.store.terms import (
    LG,
    SKOS,
    Term,
    Triple,
    datatype_of,
    digest,
    from_ntriples,
    is_iri,
    language_of,
    to_ntriples,
    value_of,
)

EDITS = graphs.graph_iri("edits", "people")
_EDGES = (SKOS.broader, SKOS.narrower)


@dataclass
class Edit:
    inserted: list[Triple] = field(default_factory=list)
    retracted: list[Triple] = field(default_factory=list)
    """Hidden for good, whoever states them."""
    withdrawn: list[Triple] = field(default_factory=list)
    """Taken out of people's edits, and retracted only if a source states them too. They are not about items."""
    readmitted: list[Triple] = field(default_factory=list)
    """No longer retracted, though not stated either."""

    def include(self, later: "Edit") -> None:
        undone = {*later.retracted, *later.withdrawn}
        self.inserted = [triple for triple in self.inserted if triple not in undone] + later.inserted
        self.retracted += later.retracted
        self.withdrawn += later.withdrawn
        self.readmitted += later.readmitted


def edited_triples(state: State) -> list[Triple]:
    return stated_triples(state, EDITS)


def dangling_edits(state: State, removed_labels: set[Term]) -> list[str]:
    """A note on the people's rules and corrections that name labels which are gone."""
    named = removed_labels.intersection(value for _, _, value in edited_triples(state))
    remaining = graphs.graph_triples(state, graphs.public_graphs(state, "source"), graphs.SHARED) if named else ()
    named.difference_update(s for s, p, _ in remaining if p == SKOS.inScheme)
    gone = some_of(sorted(map(value_of, named)))
    return [f"People's rules or corrections still name labels that are gone: {gone}. They are kept."] if named else []


def edge_triples(child: Term, parent: Term, is_a: bool) -> list[Triple]:
    """An edge of a hierarchy is stated in both directions, and as `lg:kindOf`, and these come and go together."""
    return [(child, SKOS.broader, parent), (parent, SKOS.narrower, child), *[(child, LG.kindOf, parent)] * is_a]


def top_triples(label: Term, scheme: Term) -> list[Triple]:
    return [(label, SKOS.topConceptOf, scheme), (scheme, SKOS.hasTopConcept, label)]


def renaming(label: Term, name: Term, names: Iterable[Term]) -> Edit:
    """It replaces those of the label's `names` that are in its language."""
    replaced = (old for old in names if language_of(old) == language_of(name))
    return Edit([(label, SKOS.prefLabel, name)], [(label, SKOS.prefLabel, old) for old in replaced])


def _with_mirrors(triples: list[Triple], is_a: bool) -> list[Triple]:
    edges = [(o, s) if p == SKOS.narrower else (s, o) for s, p, o in triples if p in _EDGES and is_iri(o)]
    return list(dict.fromkeys(triples + [mirror for edge in edges for mirror in edge_triples(*edge, is_a)]))


def store_edit(transaction: Transaction, edit: Edit) -> None:
    """A triple that is both inserted and taken away ends up inserted."""
    withdrawn, retracted = set(edit.withdrawn), graphs.retractions(transaction) | set(edit.retracted)
    if withdrawn:
        sources = graphs.public_graphs(transaction, "source")
        retracted |= withdrawn.intersection(graphs.graph_triples(transaction, sources, graphs.SHARED))
    gone = withdrawn.union(edit.retracted).difference(edit.inserted)
    kept = list(dict.fromkeys([triple for triple in edited_triples(transaction) if triple not in gone] + edit.inserted))
    lifted = {*edit.inserted, *edit.readmitted, *_other_spellings(edit.inserted, retracted)}
    graphs.put_retractions(transaction, retracted - lifted)
    if kept:
        put_stated(transaction, graphs.GraphRecord("edits", "people"), graphs.partition("", "", kept))
    else:
        graphs.drop_graph(transaction, EDITS)


def read_update(state: State, deleted: str, inserted: str) -> tuple[list[Triple], list[Triple]]:
    """The triples behind the lines that a SPARQL update took from and gave to a snapshot."""
    try:
        list(parse(deleted + inserted, RdfFormat.N_TRIPLES))
        new = parse_rdf(inserted.encode(), RdfFormat.N_TRIPLES, digest(str(state.commit), inserted))
    except SyntaxError:
        raise UsageError(
            "Named graphs belong to sources and enrichers, and cannot be edited. Edit the default graph, without GRAPH."
        ) from None
    except UnreadableError as error:
        raise UsageError(f"The update cannot be stored. {error}") from None
    gone = _with_mirrors(from_ntriples(deleted), is_a=True)
    gone += _other_spellings(gone, graphs.graph_triples(state, graphs.public_graphs(state)))
    return gone, _with_mirrors(normalised(new, Minter("edits")), is_a=False)


def _other_spellings(triples: list[Triple], among: Iterable[Triple]) -> list[Triple]:
    """A snapshot normalises values, so that its 1 stands also for a source's "01"."""
    typed = {_as_in_snapshot(triple) for triple in triples if triple[2][0] == '"' and datatype_of(triple[2])}
    places = {triple[:2] for triple in typed}
    return [triple for triple in (among if typed else ()) if triple[:2] in places and _as_in_snapshot(triple) in typed]


def _as_in_snapshot(triple: Triple) -> Triple:
    store = Store()
    store.load(to_ntriples([triple]), RdfFormat.N_TRIPLES)
    return triple[0], triple[1], str(next(iter(store)).object)
