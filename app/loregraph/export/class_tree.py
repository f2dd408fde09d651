"""The hypernym ontology as OWL classes, for Protégé's first tab."""

from collections.abc import Iterator

from loregraph.reasoning.labels import Labels
from loregraph.store.terms import ID, LG, OWL, RDF, RDFS, Term, Triple, digest, literal, slug

ROOT = ID["class/hypernym-tree"]


def class_tree(triples: list[Triple], labels: Labels) -> Iterator[Triple]:
    """Labels and synsets are individuals, so classes with IRIs of their own mirror their is-a links.

    A label and its sense share a class, which goes by the label's name.
    """
    sense_of = {s: o for s, p, o in triples if p == LG.sense}
    label_of = {sense: label for label, sense in reversed(sense_of.items())}

    def one_of(thing: Term) -> Term:
        return label_of.get(sense_of.get(thing, thing), thing)

    tree = Labels({}, {}, {}, {}, [])
    for child, parent in ((one_of(s), one_of(o)) for s, p, o in triples if p in (LG.kindOf, LG.hypernym)):
        # A cycle would make its classes equivalent.
        if child != parent and child not in tree.ancestors(parent):
            tree.parents.setdefault(child, []).append(parent)
            tree.parents.setdefault(parent, [])
    classes = {thing: ID[f"class/{slug(labels.name(thing))}-{digest(thing)[:6]}"] for thing in tree.parents}
    if classes:
        yield from ((ROOT, RDF.type, OWL.Class), (ROOT, RDFS.label, literal("hypernym tree", "en")))
    for thing, class_ in classes.items():
        yield class_, RDF.type, OWL.Class
        yield class_, RDFS.label, literal(labels.name(thing))
        yield class_, RDFS.seeAlso, thing
        yield from (
            (class_, RDFS.subClassOf, parent) for parent in [*map(classes.get, tree.parents[thing])] or [ROOT] if parent
        )
