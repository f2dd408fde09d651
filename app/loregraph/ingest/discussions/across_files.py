"""Hides the names that one file's messages use for the authors of another's."""

from collections import defaultdict

from loregraph.ingest.discussions.people import Names, Person, name_parts
from loregraph.ingest.discussions.posts import NAMING
from loregraph.store.items import objects_by_subject
from loregraph.store.terms import PERSON_PREFIX, SCHEMA, Term, Triple, literal, value_of


def hide_across_files(files: list[list[Triple]]) -> None:
    """Changes the lists in place. Each file was read alone, and knew only its own people."""
    files = [triples for triples in files if any(s.startswith(PERSON_PREFIX) for s, _, _ in reversed(triples))]
    everything = [triple for triples in files for triple in triples]
    facts = {(s, p): value_of(o) for s, p, o in everything if s.startswith(PERSON_PREFIX)}
    authors = {
        s: Person(facts.get((o, SCHEMA.name), ""), facts.get((o, SCHEMA.email), ""))
        for s, p, o in everything
        if p == SCHEMA.author and o.startswith(PERSON_PREFIX)
    }
    names, short = Names(authors.values()), defaultdict[Term, frozenset[str]](frozenset)
    for posts in objects_by_subject(everything, SCHEMA.hasPart).values():
        parts = frozenset().union(*(name_parts(authors[post]) for post in posts if post in authors))
        short.update(dict.fromkeys(posts, parts))
    for triples in files:
        for at, (s, p, o) in enumerate(triples):
            if s in short and (s in authors or p == SCHEMA.name) and p in (SCHEMA.text, *NAMING):
                triples[at] = s, p, literal(names.hidden_in(value_of(o), short[s] if p == SCHEMA.text else frozenset()))
