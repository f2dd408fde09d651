"""Reads people's decisions about the learned taxonomy from their edits, whichever way they were made.

`curate` states a place with `lg:placedUnder`, and leaves the SKOS to the enricher, which keeps it sound. SPARQL and
Protégé edit the SKOS itself.
"""

import math
from collections.abc import Callable
from contextlib import suppress

from loregraph.enrichers.base import View
from loregraph.enrichers.taxonomy_triples import SCHEME
from loregraph.enrichers.terms import Terms
from loregraph.ingest.edits import Edit
from loregraph.ingest.gone_labels import bans, merges
from loregraph.reasoning.labels import Labels
from loregraph.store.terms import (
    ID,
    LEARNED_LABEL_PREFIXES,
    LG,
    RDF,
    SCHEMA,
    SKOS,
    Term,
    Triple,
    is_iri,
    language_of,
    literal,
    local_name,
    value_of,
)
from loregraph.taxonomy.decisions import Decisions, Remembered
from loregraph.text import languages

_UPWARD = (LG.placedUnder, LG.placedAsKindOf, SKOS.broader, LG.kindOf)


def read_decisions(
    edited: list[Triple], retracted: set[Triple], language: str, shown: Callable[[], list[Triple]]
) -> Decisions:
    """Names count only in the language of the texts, or in none. `shown` gives the scheme as it stands."""
    added = {s for s, p, o in edited if o == SCHEME and p in (LG.addedTo, SKOS.inScheme)}

    def is_learned(thing: Term) -> bool:
        return thing in added or thing.startswith(LEARNED_LABEL_PREFIXES)

    own = [triple for triple in edited if is_learned(triple[0]) and triple not in retracted]
    decisions = Decisions(added=added, merged=merges(own), banned=set(filter(is_learned, bans(own, retracted))))
    for s, p, o in own:
        if not is_iri(o):
            _read_text(decisions, (s, p, o), language)
        elif o == SCHEME and p in (LG.placedUnder, SKOS.topConceptOf):
            decisions.moved.add(s)
        elif p in _UPWARD and is_learned(o) and (s, SKOS.broader, o) not in retracted:
            decisions.parents[s] = list(dict.fromkeys([*decisions.parents.get(s, ()), o]))
            if p in (LG.placedAsKindOf, LG.kindOf):
                decisions.kinds.add((s, o))
        if p in (LG.placedUnder, LG.placedAsKindOf):
            decisions.moved.add(s)
    for s, p, o in own:
        if p == LG.wasUnder and s in decisions.remembered:
            decisions.remembered[s].parents.append(o)
        elif p == LG.splitInto and o in decisions.seeds:
            decisions.parts.setdefault(s, []).append(o)
    for s, p, o in retracted:
        if p == SKOS.broader and is_learned(s) and is_learned(o):
            decisions.unlinked.add((s, o))
        elif p == SKOS.altLabel and is_learned(s) and not is_iri(o):
            decisions.separated.add((s, value_of(o)))
    cited = {o for _, p, o in edited if p in (LG.concludes, SCHEMA.about) and o.startswith(LEARNED_LABEL_PREFIXES)}
    decisions.cited = cited - decisions.banned - decisions.merged.keys()
    _remember_as_shown(decisions, shown() if decisions.cited else [], language)
    _remember_the_rest(decisions, {s for s, p, o in own if p == RDF.type and o == LG.Topic})
    return decisions


def _read_text(decisions: Decisions, triple: Triple, language: str) -> None:
    label, predicate, text = triple[0], triple[1], value_of(triple[2])
    is_spoken = languages.primary(language_of(triple[2])) in ("", language)
    if predicate == SKOS.prefLabel and is_spoken:
        decisions.names[label] = text
    elif predicate == SKOS.altLabel and is_spoken:
        decisions.synonyms.setdefault(label, []).append(text)
    elif predicate in (LG.topicName, LG.conceptName):
        is_term = label in decisions.added or _is_term(label)
        decisions.remembered[label] = Remembered(text, predicate == LG.topicName, is_term)
    elif predicate == LG.seedTerms:
        seeds = decisions.seeds[label] = {}
        for weight, _, key in (line.partition(" ") for line in text.splitlines()):
            with suppress(ValueError):
                seeds |= {key: float(weight)} if math.isfinite(float(weight)) else {}


def _remember_as_shown(decisions: Decisions, shown: list[Triple], language: str) -> None:
    """A rule or a correction does not say where its label was, but the scheme that it was written for does."""
    labels = Labels.read(shown)
    for label in sorted((decisions.cited & labels.schemes.keys()) - decisions.remembered.keys()):
        above = labels.path(label)[-2::-1]
        decisions.remembered[label] = Remembered(
            labels.name(label, language), label in labels.topics, _is_term(label), above
        )


def without_lost_seeds(view: View) -> Edit | None:
    """The terms that divide a split topic came from texts, and must go when no public text has them."""
    seeds = [triple for triple in view.edited() if triple[1] == LG.seedTerms]
    known, edit = set(view.model(Terms.name).keys if seeds else ()), Edit()
    for topic, _, packed in seeds:
        lines = value_of(packed).splitlines()
        if (kept := [line for line in lines if line.partition(" ")[2] in known]) != lines:
            edit.include(
                Edit([(topic, LG.seedTerms, literal("\n".join(kept)))], withdrawn=[(topic, LG.seedTerms, packed)])
            )
    return edit if edit.inserted else None


def _remember_the_rest(decisions: Decisions, topics: set[Term]) -> None:
    """An edit by SPARQL or Protégé tells no more of a label than its IRI does."""
    linked = {*decisions.parents, *(parent for parents in decisions.parents.values() for parent in parents)}
    for label in sorted(
        {*linked, *decisions.cited, *decisions.added, *decisions.merged.values()} - decisions.remembered.keys()
    ):
        if label in decisions.added or label.startswith(LEARNED_LABEL_PREFIXES):
            name = decisions.names.get(label) or local_name(label).partition("--")[0].replace("-", " ")
            is_topic = label in topics or label.startswith(f"<{ID.base}topic/")
            decisions.remembered[label] = Remembered(name, is_topic, label in decisions.added or _is_term(label))
    for label in sorted(decisions.added):
        decisions.names.setdefault(label, decisions.remembered[label].name)


def _is_term(label: Term) -> bool:
    return label.startswith(f"<{ID.base}term/")
