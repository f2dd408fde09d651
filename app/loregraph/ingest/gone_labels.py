"""Labels that people merged or banned, and the tags and rules that must follow them.

What follows is a graph of its own, worked out anew with each change. So it also holds for items that come later, and
goes when their source does or the ban is lifted.
"""

from collections.abc import Iterator

from loregraph.ingest.edits import edited_triples
from loregraph.ingest.sources import put_stated, stated_triples
from loregraph.ingest.written_rules import switching
from loregraph.reasoning.swrl import read_rules
from loregraph.store import graphs
from loregraph.store.database import State, Transaction
from loregraph.store.terms import (
    DCT,
    LEARNED_LABEL_PREFIXES,
    LG,
    OWL,
    RDF,
    SCHEMA,
    SKOS,
    SWRL,
    XSD,
    Term,
    Triple,
    from_ntriples,
    is_iri,
)

TRUE = f'"true"^^{XSD.boolean}'
FOLLOWED = graphs.GraphRecord("edits", "followed").iri
_TAGGING = (SCHEMA.about, LG.isClassified, LG.vetoed)
_IN_RULES = (SWRL.argument1, SWRL.argument2, LG.concludes)
_MARK_OF = dict.fromkeys((*_TAGGING, *_IN_RULES), LG.formerLabel) | {SCHEMA.about: LG.formerSubject}
"""Notes that a triple is hidden on account of its label, and was not retracted by a person."""


def gone_labels(edited: list[Triple], retracted: set[Triple]) -> dict[Term, Term | None]:
    """Each with the label that has its place in the end, or None."""
    merged = merges(edited)
    gone: dict[Term, Term | None] = dict.fromkeys(bans(edited, retracted))
    for label in merged:
        way = [label]
        while way[-1] in merged and merged[way[-1]] not in way:
            way.append(merged[way[-1]])
        gone[label] = None if way[-1] in merged or way[-1] in gone else way[-1]
    return gone


def merges(edited: list[Triple]) -> dict[Term, Term]:
    return {s: o for s, p, o in edited if p == DCT.isReplacedBy and is_iri(o) and s != o}


def bans(edited: list[Triple], retracted: set[Triple]) -> list[Term]:
    """A learned label is also banned by deleting it from its scheme."""
    deleted = (s for s, p, o in retracted if is_membership(p, o) and s.startswith(LEARNED_LABEL_PREFIXES))
    deprecated = (s for s, p, o in edited if p == OWL.deprecated and o == TRUE)
    return sorted({*deleted, *deprecated} - merges(edited).keys())


def is_membership(predicate: Term, value: Term) -> bool:
    return predicate == SKOS.inScheme or (predicate == RDF.type and value in (SKOS.Concept, LG.Label))


def follow_gone_labels(transaction: Transaction) -> None:
    retracted, earlier = graphs.retractions(transaction), stated_triples(transaction, FOLLOWED)
    gone = gone_labels(edited_triples(transaction), retracted)
    if not gone and not earlier:
        return
    retracted -= {(s, p, o) for s, mark, o in earlier for p, its in _MARK_OF.items() if its == mark}
    stated = [graph for graph in graphs.public_graphs(transaction, "source", "edits") if graph != FOLLOWED]
    shared = [t for t in graphs.graph_triples(transaction, stated, graphs.SHARED) if t not in retracted]
    # A learned label is a term too, and the texts still have that.
    tests_terms = {s for s, p, o in shared if o == LG.hasTerm and p == SWRL.propertyPredicate}
    hidden = [
        (s, p, o)
        for s, p, o in dict.fromkeys([*shared, *_about_items(transaction, stated, gone)])
        if o in gone and (s, p, o) not in retracted
        if p in _TAGGING or (p in _IN_RULES and gone[o] and s not in tests_terms)
    ]
    followed = [(s, _MARK_OF[p], o) for s, p, o in hidden] + [(s, p, new) for s, p, o in hidden if (new := gone[o])]
    for rule in read_rules(shared)[0]:
        if any(atom[0] in (LG.isClassified, LG.suggested) and gone.get(atom[-1], "") is None for atom in rule.head):
            followed += switching(rule.iri, enabled=False).inserted
    graphs.put_retractions(transaction, retracted.union(hidden))
    put_followed(transaction, followed)


def put_followed(transaction: Transaction, followed: list[Triple]) -> None:
    if followed:
        put_stated(transaction, graphs.GraphRecord("edits", "followed"), {graphs.SHARED: sorted(set(followed))})
    else:
        graphs.drop_graph(transaction, FOLLOWED)


def _about_items(state: State, stated: list[Term], gone: dict[Term, Term | None]) -> Iterator[Triple]:
    """Their tags, without parsing their texts."""
    marks = [f" {predicate} ".encode() for predicate in _TAGGING]
    for digest in graphs.segments(state, stated if gone else [], graphs.ITEMS).values():
        blob = state.blob(digest)
        for mark in (mark for mark in marks if mark in blob):
            yield from from_ntriples(b"".join(line for line in blob.splitlines(keepends=True) if mark in line).decode())
