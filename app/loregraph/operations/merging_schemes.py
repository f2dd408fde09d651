"""Merges one scheme into another, as one edit.

A vocabulary's concepts move, and keep their IRIs. The learned taxonomy's are copied, since every build makes it anew.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from loregraph.ancestry import ancestors
from loregraph.edition import Edition
from loregraph.enrichers.rules import Rules
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.errors import UsageError
from loregraph.ingest.edits import Edit
from loregraph.ingest.minting import LABEL_TYPES, SUBJECTS
from loregraph.ingest.reading import some_of
from loregraph.operations.aligning import SchemePair, check_score
from loregraph.operations.proposals import copy_of
from loregraph.operations.scheme_graph import RELATIONS, stated
from loregraph.results.unification import SchemeMerge
from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import DCT, LG, RDF, SCHEMA, SKOS, Term, Triple, is_iri, language_of, literal, value_of
from loregraph.taxonomy.alignment import LEAST_SCORE
from loregraph.taxonomy.correspondences import Link, Relation
from loregraph.taxonomy.grafting import Edge, graft
from loregraph.writer import Writer

_NAMES = (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel)
_NOTES = (SKOS.definition, SKOS.scopeNote, SKOS.example, SKOS.note, SKOS.historyNote, SKOS.editorialNote)
_STRUCTURE = {SKOS.broader, SKOS.narrower, LG.kindOf, SKOS.related, SKOS.topConceptOf, SKOS.hasTopConcept, *RELATIONS}


def merge_schemes(
    edition: Edition, writer: Writer | None, source: str, target: str, above: float | None
) -> SchemeMerge:
    """Without a writer, it only tells what would happen."""
    pair = SchemePair.find(edition, source, target)
    if pair.target == LEARNED:
        raise UsageError("Every build makes the learned taxonomy anew. Merge it into your vocabulary instead.")
    links = [link for link in pair.accepted if link.relation.is_equivalence]
    check_score(above or 0)
    proposed = [
        link for link in pair.proposals(min(LEAST_SCORE, 1 if above is None else above)) if link.relation.is_equivalence
    ]
    joined = [link for link in proposed if above is not None and round(link.score, 2) >= above]
    merge = _Merge(pair, links + joined, edition.state)
    if apart := len(proposed) - len(joined):
        merge.notes.append(f"Proposed matches that stay two concepts: {apart:,}. To join them, accept them first.")
    schemes = pair.graph.named(pair.source), pair.graph.named(pair.target)
    edit = merge.edit()
    result = SchemeMerge(*schemes, [*map(pair.shown, merge.links)], len(merge.moved), merge.notes)
    if writer:
        summary = f"merge {schemes[0].label} into {schemes[1].label}"
        result.notes += writer.edit(edit, summary, refit=[Rules.name]).report.notes
    return result


class _Merge:
    def __init__(self, pair: SchemePair, links: list[Link], state: State) -> None:
        self._pair, self._graph, self._state = pair, pair.graph, state
        self._copies = pair.source == LEARNED
        schemes = self._graph.labels.schemes
        # A concept that another scheme has too cannot be dissolved.
        chosen = {at.source: at for at in sorted(links, key=lambda at: at.relation == Relation.EXACT)}
        self.links = [link for link in chosen.values() if len(schemes[link.source]) == 1]
        self._own = self._graph.members(pair.target)
        self._becomes = {link.source: link.target for link in self.links}
        members = self._graph.members(pair.source)
        self.moved = [at for at in members if at not in self._becomes and pair.target not in schemes[at]]
        self._gone = set() if self._copies else set(self._becomes)
        self._becomes |= {at: copy_of(at, pair.target) if self._copies else at for at in self.moved}
        self._edit = Edit()
        self.notes: list[str] = []

    def edit(self) -> Edit:
        edit = self._edit
        self._change_schemes()
        self._join_hierarchies()
        self._carry_mappings()
        self._carry_tags()
        edit.inserted += self._descriptions()
        edit.retracted += (t for t in self._graph.triples if t[1] in _STRUCTURE and not self._gone.isdisjoint(t[::2]))
        if self._copies:
            self.notes.append("The learned taxonomy stays, and its labels are mapped to the vocabulary's.")
        edit.inserted = [triple for triple in dict.fromkeys(edit.inserted) if triple not in self._known]
        return edit

    @cached_property
    def _known(self) -> set[Triple]:
        return set(self._graph.triples)

    def _now(self, concept: Term) -> Term:
        return self._becomes.get(concept, concept)

    def _change_schemes(self) -> None:
        edit, source, target = self._edit, self._pair.source, self._pair.target
        marks = [(SKOS.inScheme, target), *((RDF.type, class_) for class_ in LABEL_TYPES)]
        edit.inserted += [(self._now(concept), *mark) for concept in self.moved for mark in marks]
        if self._copies:
            copies = [Link(concept, Relation.EXACT, self._now(concept)) for concept in self.moved]
            edit.inserted += [triple for link in (*self.links, *copies) for triple in stated(link)]
            return
        edit.retracted += [(old, RDF.type, class_) for old in self._gone for class_ in LABEL_TYPES]
        for old in sorted(self._gone):
            edit.inserted += [(old, DCT.isReplacedBy, self._now(old)), (self._now(old), DCT.replaces, old)]
        belonging = (SKOS.inScheme, SKOS.topConceptOf, SKOS.hasTopConcept)
        edit.retracted += [t for t in self._graph.triples if t[1] in belonging and source in t[::2]]
        # Later items may bring new subject names.
        edit.retracted += [] if source == SUBJECTS else [(source, RDF.type, SKOS.ConceptScheme)]

    def _join_hierarchies(self) -> None:
        edit, parents = self._edit, self._graph.labels.parents
        stock = [(child, parent) for child in self._own for parent in parents.get(child, ())]
        stock = [edge for edge in stock if self._gone.isdisjoint(edge)]
        # The learner's guesses do not rearrange what a person arranged.
        children = self.moved if self._copies else [*self.moved, *sorted(self._gone), *self._own]
        added = [(child, parent) for child in children for parent in parents.get(child, ())]
        mapped = (link.reversed() if link.relation == Relation.NARROW else link for link in self._pair.accepted)
        added += [(link.source, link.target) for link in mapped if link.relation == Relation.BROAD]
        origins = {(self._now(child), self._now(parent)): (child, parent) for child, parent in added}
        edges, refused = graft(stock, origins)

        for child, parent in sorted(edges.difference(stock)):
            is_a = origins[child, parent][1] in self._graph.objects(origins[child, parent][0], LG.kindOf)
            edit.inserted += _edge_triples(child, parent)[: 3 if is_a else 2]
        dropped = (triple for edge in {*stock, *origins} - edges for triple in _edge_triples(*edge))
        edit.retracted += [triple for triple in dropped if triple in self._known]
        if refused:
            names = [" under ".join(f"“{self._graph.named(at).label}”" for at in origins[edge]) for edge in refused]
            self.notes.append(f"These edges would have closed a cycle, and were left out: {some_of(names)}.")
        self._mark_tops(edges)
        self._relate(edges)

    def _mark_tops(self, edges: set[Edge]) -> None:
        scheme, arrivals = self._pair.target, [*map(self._now, self.moved)]
        members = {*self._own, *arrivals}
        placed = {child for child, parent in edges if parent in members}

        def as_top(concept: Term) -> list[Triple]:
            return [(concept, SKOS.topConceptOf, scheme), (scheme, SKOS.hasTopConcept, concept)]

        self._edit.inserted += [t for concept in arrivals if concept not in placed for t in as_top(concept)]
        self._edit.retracted += [t for concept in placed for t in as_top(concept) if t in self._known]

    def _relate(self, edges: set[Edge]) -> None:
        """SKOS lets no concept be related to one above it."""
        parents = defaultdict(list)
        for child, parent in edges:
            parents[child].append(parent)
        pairs = [(one, at) for one in (*self._becomes, *self._own) for at in self._graph.objects(one, SKOS.related)]
        pairs += [(link.source, link.target) for link in self._pair.accepted if link.relation == Relation.RELATED]
        for old in pairs:
            one, other = map(self._now, old)
            triples = [(one, SKOS.related, other), (other, SKOS.related, one)]
            if one == other or one in ancestors(other, parents) or other in ancestors(one, parents):
                self._edit.retracted += [triple for triple in triples if triple in self._known]
            elif (old[0], SKOS.related, old[1]) not in self._known or (one, other) != old:
                self._edit.inserted += triples

    def _carry_mappings(self) -> None:
        """Those between the two schemes have become their structure. Those to others pass to the successors."""
        if self._copies:
            # A copy is an exact match of its original, so a mapping to anything else would say it twice.
            spent = [link for link in self._pair.accepted if not link.relation.is_equivalence]
        else:
            spent, inside = self._pair.accepted, {*self._own, *self._becomes}
            outward = [at for at in self._graph.mappings if at.source in self._gone and at.target not in inside]
            known = self._graph.correspondences(frozenset((at.source, at.target) for at in (*spent, *outward)))
            carried = (Link(self._now(link.source), link.relation, link.target) for link in outward)
            self._edit.inserted += [triple for link in carried if known.admit(link) for triple in stated(link)]
        self._edit.withdrawn += [triple for link in spent for triple in stated(link)]

    def _carry_tags(self) -> None:
        edit, state = self._edit, self._state
        changed = {old: new for old, new in self._becomes.items() if old != new}
        retracted, about = graphs.retractions(state), SCHEMA.about
        triples = graphs.graph_triples(state, graphs.public_graphs(state, "source", "edits"))
        tags = {triple for triple in triples if triple[1] == about} - retracted
        following = sorted(tag for tag in tags if tag[2] in changed)
        # The tags of a concept that is replaced follow it by themselves, but a learned label stays.
        edit.inserted += [(item, about, changed[old]) for item, _, old in following if self._copies]
        # A label that was taken from an item stays off under its new name.
        refusals = [
            (s, p, changed[o]) for s, p, o in retracted if p in (LG.isClassified, LG.suggested) and o in changed
        ]
        tags.update((item, about, changed[old]) for item, _, old in following)
        edit.retracted += [(s, p, o) for s, p, o in refusals if (s, about, o) not in tags]

    def _descriptions(self) -> Iterator[Triple]:
        """No name is there twice, and there is one preferred name for each language."""
        graph = self._graph
        for old, new in self._becomes.items():
            if old == new:
                continue
            present = {value_of(name).casefold() + language_of(name) for p in _NAMES for name in graph.objects(new, p)}
            spoken = set(graph.labels.names.get(new, ()))
            names = [(_NAMES[0], literal(text, code)) for code, text in graph.labels.names.get(old, {}).items()]
            names += [(p, name) for p in _NAMES[1:] for name in graph.objects(old, p) if not is_iri(name)]
            for p, name in names:
                text, code = value_of(name).casefold(), language_of(name)
                if text + code in present or (
                    not code and text in map(str.casefold, graph.labels.names.get(new, {}).values())
                ):
                    continue
                present.add(text + code)
                # A name in a new language would be shown in place of one with none.
                is_preferred = p == SKOS.prefLabel and (not spoken or (code and spoken.isdisjoint({code, ""})))
                yield new, SKOS.altLabel if p == SKOS.prefLabel and not is_preferred else p, name
            # A learned definition is an item's sentence, which must not outlast the item's being public.
            yield from ((new, p, note) for p in (() if self._copies else _NOTES) for note in graph.objects(old, p))


def _edge_triples(child: Term, parent: Term) -> list[Triple]:
    return [(child, SKOS.broader, parent), (parent, SKOS.narrower, child), (child, LG.kindOf, parent)]
