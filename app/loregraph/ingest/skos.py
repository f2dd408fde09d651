"""What published vocabularies need before their concepts can serve as labels."""

from graphlib import CycleError, TopologicalSorter

from loregraph.ingest.reading import Warn, some_of
from loregraph.store.items import objects_by_subject
from loregraph.store.terms import LG, RDF, RDFS, SKOS, SKOSXL, Triple, is_iri, value_of

_PLAIN = {SKOSXL[name]: SKOS[name] for name in ("prefLabel", "altLabel", "hiddenLabel")}


def plain_labels(triples: list[Triple]) -> list[Triple]:
    """Those that follow from SKOS-XL labels."""
    forms = objects_by_subject(triples, SKOSXL.literalForm)
    return [(s, _PLAIN[p], form) for s, p, o in triples if p in _PLAIN for form in forms.get(o, ()) if not is_iri(form)]


def warn_of_faults(triples: list[Triple], warn: Warn) -> None:
    named = {s for s, p, _ in triples if p in (SKOS.prefLabel, RDFS.label)}
    labels = dict.fromkeys(s for s, p, o in triples if o == LG.Label and p == RDF.type)
    # A file that names none adds links to a vocabulary that is named elsewhere.
    if (nameless := [value_of(label) for label in labels if label not in named]) and len(nameless) < len(labels):
        warn(f"Concepts with no preferred label here may be shown by the end of their IRI: {some_of(nameless, 3)}.")
    try:
        TopologicalSorter(objects_by_subject(triples, SKOS.broader)).prepare()
    except CycleError as error:
        cycle = some_of([value_of(concept) for concept in error.args[1][1:]])
        warn(f"The hierarchy has a cycle, whose concepts will all imply one another: {cycle}.")
