"""Proposed mappings and concepts as SKOS."""

from collections.abc import Iterator

from pyoxigraph import RdfFormat

from loregraph.export.rdf import written
from loregraph.operations.scheme_graph import stated
from loregraph.results.unification import Alignment, Gaps
from loregraph.store.terms import ID, RDF, SKOS, Term, Triple, digest, iri, literal, local_name
from loregraph.taxonomy.correspondences import Link, Relation


def as_turtle(proposal: Alignment | Gaps) -> bytes:
    if isinstance(proposal, Gaps):
        return written(_new_concepts(proposal), RdfFormat.TURTLE)
    lines = [f"@prefix skos: <{SKOS.base}> .\n"]
    for at in proposal.proposed:
        remark = f"{at.source.label} → {at.target.label} ({at.score}): {'; '.join(at.reasons)}"
        remark = "".join(letter if letter.isprintable() else " " for letter in remark)
        lines.append(f"\n# {remark}\n<{at.source.iri}> skos:{at.relation} <{at.target.iri}> .\n")
    return "".join(lines).encode()


def copy_of(learned: Term, scheme: Term) -> Term:
    """The IRI that a learned label gets in a vocabulary. Its own belongs to the learner, which may move or drop it."""
    return ID[f"concept/{local_name(learned)}-{digest(learned, scheme)[:6]}"]


def _new_concepts(found: Gaps) -> Iterator[Triple]:
    scheme = iri(found.scheme.iri)
    for gap in found.gaps:
        new = copy_of(learned := iri(gap.concept.iri), scheme)
        yield from ((new, RDF.type, SKOS.Concept), (new, SKOS.inScheme, scheme))
        yield new, SKOS.prefLabel, literal(gap.concept.label, found.language)
        yield from ((new, SKOS.altLabel, literal(name, found.language)) for name in gap.synonyms)
        yield stated(Link(new, Relation.EXACT, learned))[0]
        if gap.definition:
            yield new, SKOS.definition, literal(gap.definition, found.language)
        if gap.parent:
            yield from ((new, SKOS.broader, iri(gap.parent.iri)), (iri(gap.parent.iri), SKOS.narrower, new))
            yield new, SKOS.editorialNote, literal(f"Placed here because {'; '.join(gap.reasons)}.", "en")
        else:
            yield from ((new, SKOS.topConceptOf, scheme), (scheme, SKOS.hasTopConcept, new))
