"""A learned scheme as SKOS."""

from collections.abc import Iterator

from loregraph.enrichers.terms import TermsModel
from loregraph.store.terms import ID, LG, RDF, RDFS, SKOS, WORDNET, Term, Triple, digest, literal, mint, number
from loregraph.taxonomy.scheme import Edge, Label, Scheme
from loregraph.text.wordnet import wordnet

SCHEME = mint("scheme", "learned")


def describe_scheme(scheme: Scheme, terms: TermsModel) -> Iterator[Triple]:
    yield SCHEME, RDF.type, SKOS.ConceptScheme
    yield SCHEME, SKOS.prefLabel, literal("Learned taxonomy", "en")
    with_parent = {edge.child for edge in scheme.edges}
    for label in scheme.labels:
        yield from _label(label, terms)
        if label.id not in with_parent:
            yield from ((label.id, SKOS.topConceptOf, SCHEME), (SCHEME, SKOS.hasTopConcept, label.id))
    for edge in scheme.edges:
        yield from _edge(edge, terms.language)
    for one, other in scheme.related:
        yield from ((one, SKOS.related, other), (other, SKOS.related, one))
    yield from _synsets({label.sense for label in scheme.labels if label.sense})


def _label(label: Label, terms: TermsModel) -> Iterator[Triple]:
    iri = label.id
    yield from ((iri, RDF.type, class_) for class_ in (LG.Label, LG.Term, SKOS.Concept))
    yield iri, SKOS.prefLabel, literal(label.name, terms.language)
    yield from ((iri, SKOS.altLabel, literal(name, terms.language)) for name in label.synonyms)
    yield iri, SKOS.inScheme, SCHEME
    if label.is_topic:
        yield iri, RDF.type, LG.Topic
    if label.terms:
        yield iri, LG.salience, number(float(terms.salience[label.terms].max()))
    if label.sense:
        yield iri, LG.sense, _synset(label.sense)
    if label.definition:
        yield iri, SKOS.definition, literal(label.definition.sentence, terms.language)
        yield iri, LG.definedIn, label.definition.document


def _edge(edge: Edge, language: str) -> Iterator[Triple]:
    yield from ((edge.child, SKOS.broader, edge.parent), (edge.parent, SKOS.narrower, edge.child))
    if edge.is_a:
        yield edge.child, LG.kindOf, edge.parent
    iri = ID[f"edge/{digest(edge.child, edge.parent)[:16]}"]
    yield from ((iri, LG.child, edge.child), (iri, LG.parent, edge.parent))
    yield from ((iri, LG.basis, literal(basis)) for basis in edge.bases)
    yield iri, LG.confidence, number(round(float(edge.confidence), 2))
    if edge.quote:
        yield iri, LG.quote, literal(edge.quote, language)


def _synsets(senses: set[str]) -> Iterator[Triple]:
    """The senses used and their hypernyms, short of WordNet's upper levels."""
    nouns = wordnet()
    shown = senses | {above for sense in senses for above in nouns.ancestors(sense) if not nouns.is_upper_level(above)}
    for synset in map(nouns.synset, sorted(shown)):
        iri = _synset(synset.offset)
        yield iri, RDF.type, LG.Synset
        yield iri, RDFS.label, literal(synset.name, "en")
        yield from ((iri, LG.hypernym, _synset(parent)) for parent in synset.parents if parent in shown)


def _synset(offset: str) -> Term:
    return WORDNET[f"{offset}-n"]
