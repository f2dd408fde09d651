"""Tells the axioms of added OWL files that are safe to copy into an OWL 2 DL document."""

from collections.abc import Container, Mapping

from loregraph.store.terms import OWL, RDF, RDFS, Term, Triple

_BETWEEN_CLASSES = {RDFS.subClassOf, OWL.equivalentClass}
_BETWEEN_PROPERTIES = {RDFS.subPropertyOf, OWL.equivalentProperty}


def is_plain_axiom(triple: Triple, classes: Container[Term], kinds: Mapping[Term, Term]) -> bool:
    """Whether it is one that Loregraph runs, between names that are declared to be of the right kinds."""
    s, p, o = triple
    if p in _BETWEEN_CLASSES:
        return s in classes and o in classes
    if (kind := kinds.get(s)) not in (OWL.ObjectProperty, OWL.DatatypeProperty):
        return False
    if p in _BETWEEN_PROPERTIES or (p, kind) == (OWL.inverseOf, OWL.ObjectProperty):
        return kinds.get(o) == kind
    if p == RDFS.domain or (p, kind) == (RDFS.range, OWL.ObjectProperty):
        return o in classes
    # Not transitivity: HermiT's rules do not see what follows from it, unless it is a rule itself.
    return (p, o, kind) == (RDF.type, OWL.SymmetricProperty, OWL.ObjectProperty)
