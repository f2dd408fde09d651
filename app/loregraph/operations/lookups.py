"""Small questions to the default graph, and names that a person may have misspelled."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from pyoxigraph import DefaultGraph, NamedNode, RdfFormat, parse

from loregraph.edition import Edition
from loregraph.errors import NotFoundError
from loregraph.store.graphs import graph_iri
from loregraph.store.terms import RDF, SKOS, Term, Triple, to_ntriples, value_of

_SOURCES = graph_iri("source", "")[:-1]


def matching(edition: Edition, s: Term | None, p: Term | None, o: Term | None) -> Iterator[Triple]:
    """None stands for anything; the others are IRIs."""
    subject, predicate, value = (NamedNode(value_of(term)) if term else None for term in (s, p, o))
    for quad in edition.snapshot.store.quads_for_pattern(subject, predicate, value, DefaultGraph()):
        yield str(quad.subject), str(quad.predicate), str(quad.object)


def holds(edition: Edition, s: Term | None, p: Term | None, o: Term | None) -> bool:
    return any(matching(edition, s, p, o))


def is_stated(edition: Edition, triple: Triple, by_source: bool = False) -> bool:
    """Whether any graph has it, or any source, even if it is retracted. Its object may be a literal."""
    (quad,) = parse(to_ntriples([triple]), RdfFormat.N_TRIPLES)
    holders = edition.snapshot.store.quads_for_pattern(quad.subject, quad.predicate, quad.object)
    return any(not by_source or str(holder.graph_name).startswith(_SOURCES) for holder in holders)


def objects(edition: Edition, subject: Term, predicate: Term) -> list[Term]:
    return [o for _, _, o in matching(edition, subject, predicate, None)]


def subjects(edition: Edition, predicate: Term, value: Term) -> list[Term]:
    return [s for s, _, _ in matching(edition, None, predicate, value)]


def find_label(edition: Edition, name_or_iri: str, scheme: Term | None = None) -> Term:
    """As `Edition.find_label`. It also knows subjects that are in no scheme, and suggests names."""
    try:
        return edition.find_label(name_or_iri, scheme)
    except NotFoundError as error:
        concepts, names = subjects(edition, RDF.type, SKOS.Concept), edition.classifier.labels.names
        if scheme:
            concepts = [at for at in concepts if scheme in edition.classifier.labels.schemes.get(at, ())]
        if f"<{name_or_iri}>" in concepts:
            return f"<{name_or_iri}>"
        known = (name for concept in concepts for name in names.get(concept, {}).values())
        raise NotFoundError(f"{error}{suggestions(name_or_iri, known)}") from None


def suggestions(wanted: str, among: Iterable[str]) -> str:
    """A sentence to add to an error, or nothing."""
    spelled = {name.casefold(): name for name in among}
    close = get_close_matches(wanted.casefold(), spelled, cutoff=0.7)
    return f" Did you mean {' or '.join(f'“{spelled[name]}”' for name in close)}?" if close else ""
