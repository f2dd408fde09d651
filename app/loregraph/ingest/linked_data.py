"""Reads an RDF file, and marks the items and labels in it as such."""

from pyoxigraph import RdfFormat

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.documents import unpacked_name
from loregraph.ingest.languages import language_tag
from loregraph.ingest.minting import LABEL_TYPES, Minter
from loregraph.ingest.rdf import parse_leniently, syntax_of
from loregraph.ingest.reading import Warn
from loregraph.ingest.skos import plain_labels, warn_of_faults
from loregraph.ingest.works import described_as_items, item_marks
from loregraph.store.dump_format import is_dump
from loregraph.store.graphs import items_in
from loregraph.store.terms import RDF, SCHEMA, SKOS, Term, Triple, is_iri, literal, mint, value_of

RDF_FORMATS = {
    ".ttl": RdfFormat.TURTLE,
    ".n3": RdfFormat.N3,
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".trig": RdfFormat.TRIG,
    **dict.fromkeys([".rdf", ".rdfs", ".owl", ".skos"], RdfFormat.RDF_XML),
    ".jsonld": RdfFormat.JSON_LD,
}
_SYNTAXES = RDF_FORMATS | {".xml": RdfFormat.RDF_XML, ".json": RdfFormat.JSON_LD}


def read_linked_data(data: bytes, path: str, minter: Minter, warn: Warn) -> list[Triple]:
    if not data.strip():
        raise UnreadableError("It is empty.")
    if is_dump(data):
        raise UnreadableError("It is the export of a whole library. To restore it, add it by itself.")
    name = unpacked_name(path)
    syntax = syntax_of(data, _SYNTAXES.get(name.suffix.lower(), RdfFormat.TURTLE))
    triples = parse_leniently(data, syntax, f"{minter.source}/{path}")
    if not triples:
        hint = " JSON-LD needs an @context that defines its keys." if syntax == RdfFormat.JSON_LD else ""
        raise UnreadableError(f"It holds no triples.{hint}")
    triples += plain_labels(triples)
    # A JSON-LD record spells out, inside itself, the works and concepts that it only refers to.
    is_record = syntax == RdfFormat.JSON_LD
    marks = item_marks(triples, is_record)
    items = set(items_in(marks))
    triples = described_as_items(triples, items, is_record)
    labels = label_marks(_without_cited_concepts(triples, items) if is_record else triples, name.stem)
    warn_of_faults(triples + labels, warn)
    return normalised(triples, minter) + marks + labels


def _without_cited_concepts(triples: list[Triple], items: set[Term]) -> list[Triple]:
    """They belong to a vocabulary elsewhere, and must not make a scheme of each record."""
    if any(o == SKOS.ConceptScheme and p == RDF.type for _, p, o in triples):
        return triples
    cited = {o for s, _, o in triples if s in items}
    return [(s, p, o) for s, p, o in triples if s not in cited or o != SKOS.Concept]


def normalised(triples: list[Triple], minter: Minter) -> list[Triple]:
    """With subject names as concepts, and languages as tags."""
    result: list[Triple] = []
    for subject, predicate, value in triples:
        if predicate == SCHEMA.about and is_iri(value):
            result += [(subject, predicate, value), (value, RDF.type, SKOS.Concept)]
        elif predicate == SCHEMA.about:
            name = one_line(value_of(value))
            result += minter.about(subject, name) if name else []
        elif predicate == SCHEMA.inLanguage and (tag := language_tag(value_of(value))):
            result.append((subject, predicate, literal(tag)))
        else:
            result.append((subject, predicate, value))
    return result


def label_marks(triples: list[Triple], stem: str) -> list[Triple]:
    concepts: list[Term] = []
    schemes: list[Term] = []
    memberships: list[tuple[Term, Term]] = []
    marks: list[Triple] = []
    for subject, predicate, value in triples:
        if not is_iri(value):
            continue
        if predicate == RDF.type and value == SKOS.Concept:
            concepts.append(subject)
        elif predicate == RDF.type and value == SKOS.ConceptScheme:
            schemes.append(subject)
        elif predicate == SKOS.broader:
            concepts += [subject, value]
        elif predicate == SKOS.narrower:
            concepts += [subject, value]
            marks.append((value, SKOS.broader, subject))
        elif predicate in (SKOS.inScheme, SKOS.topConceptOf):
            memberships.append((subject, value))
        elif predicate == SKOS.hasTopConcept:
            memberships.append((value, subject))
    concepts += [s for s, p, o in triples if p == SKOS.topConceptOf and is_iri(o)]
    concepts += [o for _, p, o in triples if p == SKOS.hasTopConcept and is_iri(o)]
    schemes = list(dict.fromkeys(schemes + [scheme for _, scheme in memberships]))
    placed = {concept for concept, _ in memberships}
    if unplaced := [concept for concept in concepts if concept not in placed]:
        if len(schemes) != 1:
            schemes.append(mint("scheme", stem))
            marks.append((schemes[-1], SKOS.prefLabel, literal(stem)))
        memberships += [(concept, schemes[-1]) for concept in unplaced]
    marks += [(concept, RDF.type, type_) for concept in dict.fromkeys(concepts) for type_ in LABEL_TYPES]
    marks += [(concept, SKOS.inScheme, scheme) for concept, scheme in memberships]
    return marks + [(scheme, RDF.type, SKOS.ConceptScheme) for scheme in schemes]
