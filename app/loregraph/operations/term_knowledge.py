"""What a library knows of a list's terms: where its schemes put them, and which items have them."""

from collections.abc import Iterator, Mapping

import numpy as np

from loregraph.edition import Edition
from loregraph.enrichers.terms import Terms
from loregraph.operations.scheme_graph import SchemeGraph, scheme_graph
from loregraph.store import graphs
from loregraph.store.terms import LEARNED_LABEL_PREFIXES, LG, RDFS, SKOS, Term, is_iri, value_of
from loregraph.taxonomy.lists.clues import Clues, Source
from loregraph.taxonomy.lists.organiser import LIBRARY_CLUE
from loregraph.taxonomy.lists.wording import Wording, folded
from loregraph.text.matrices import ones_at

_FEWEST_ITEMS = 3
_LEAST_SHARE = 0.5


def add_library_clues(edition: Edition, names: list[str], language: str, clues: Clues) -> list[str]:
    """Returns a note, unless the library knows none of the terms."""
    graph = scheme_graph(edition)
    things = _things_named(graph, names, language)
    if not things:
        return []
    learned = {thing: terms for thing, terms in things.items() if thing.startswith(LEARNED_LABEL_PREFIXES)}
    stated = {thing: terms for thing, terms in things.items() if thing not in learned}
    for source, own in ((Source.VOCABULARY, stated), (Source.LEARNED, learned)):
        for thing, children in own.items():
            for parent in _nearest_listed(thing, graph.labels.parents, own):
                for child in children:
                    clues.add(source, LIBRARY_CLUE, child, parent)
    for child, parent, share in _subsumptions(edition, learned, len(names)):
        clues.add(Source.SUBSUMPTION, LIBRARY_CLUE, child, parent, share)
    known = len(set().union(*things.values()))
    return [f"Used the library in {edition.folder}, which knows {known:,} of the terms."]


def _things_named(graph: SchemeGraph, names: list[str], language: str) -> dict[Term, set[int]]:
    """Labels and index terms, each with the terms that are among its names."""
    wording, as_written = Wording(names, language), {folded(name): term for term, name in enumerate(names)}
    naming = {SKOS.prefLabel, RDFS.label, SKOS.altLabel, SKOS.hiddenLabel}
    found: dict[int, dict[Term, bool]] = {}
    for thing, predicate, name in graph.triples:
        if predicate in naming and not is_iri(name) and _is_concept(thing, graph):
            text = value_of(name)
            if (term := as_written.get(folded(text), wording.find(text))) is not None and names[term]:
                is_own = predicate in (SKOS.prefLabel, RDFS.label)
                found.setdefault(term, {})[thing] = is_own or found.get(term, {}).get(thing, False)
    things: dict[Term, set[int]] = {}
    for term, named in found.items():
        # A synonym counts only where no concept of that kind has the name as its own.
        owned = {thing.startswith(LEARNED_LABEL_PREFIXES) for thing, is_own in named.items() if is_own}
        for thing, is_own in named.items():
            if is_own or thing.startswith(LEARNED_LABEL_PREFIXES) not in owned:
                things.setdefault(thing, set()).add(term)
    return things


def _is_concept(thing: Term, graph: SchemeGraph) -> bool:
    return thing in graph.labels.schemes or thing.startswith(LEARNED_LABEL_PREFIXES)


def _nearest_listed(thing: Term, parents: Mapping[Term, list[Term]], listed: Mapping[Term, set[int]]) -> set[int]:
    seen, level = {thing}, {thing}
    while level := {parent for below in level for parent in parents.get(below, ())} - seen:
        if found := {term for above in level for term in listed.get(above, ())}:
            return found
        seen |= level
    return set()


def _subsumptions(edition: Edition, things: Mapping[Term, set[int]], size: int) -> Iterator[tuple[int, int, float]]:
    """Pairs in which most of the child's items have the parent, but not the reverse, with the difference."""
    terms_of: dict[Term, set[int]] = {}
    if things:
        for item, predicate, thing in graphs.graph_triples(edition.state, [graphs.graph_iri("enricher", Terms.name)]):
            if thing in things and predicate == LG.hasTerm:
                terms_of.setdefault(item, set()).update(things[thing])
    items = ones_at([list(terms) for terms in terms_of.values()], size)
    counts, both = items.sum(axis=0), (items.T @ items).tocoo()
    of_child, of_parent = both.data / counts[both.row], both.data / counts[both.col]
    kept = np.flatnonzero((both.data >= _FEWEST_ITEMS) & (of_child >= _LEAST_SHARE) & (of_child > of_parent))
    return zip(both.row[kept].tolist(), both.col[kept].tolist(), (of_child - of_parent)[kept].tolist(), strict=True)
