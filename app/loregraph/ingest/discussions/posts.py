"""States posts, with their threads, boards and authors."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from loregraph.ingest.crosswalk import Description
from loregraph.ingest.discussions.people import Names, Person, name_parts
from loregraph.ingest.minting import Minter
from loregraph.store.terms import LG, RDF, SCHEMA, Term, Triple, digest, literal, mint, number

REPLY_PREFIX = r"(?:re|aw|sv|antw|odp|回复|答复|回覆)(?:\[\d+\])?\s?[:：]\s*"
_REPLY_PREFIXES = re.compile(f"^(?:{REPLY_PREFIX})+", re.IGNORECASE)
NAMING = (SCHEMA.name, SCHEMA.alternateName, LG.attachmentName)


@dataclass
class Post:
    iri: Term
    description: Description
    author: Person = field(default_factory=Person)
    others: list[Person] = field(default_factory=list)
    """Whom it was sent to. They are not stated, but the text may name them."""
    parent: Term | None = None
    is_verbatim: bool = False


@dataclass
class Thread:
    iri: Term
    posts: list[Post]


def state_board(board: Term, name: str, threads: list[Thread], *, ordered: bool = True) -> list[Triple]:
    """Without `ordered`, the file holds too little of the board to know any position."""
    triples = [(board, RDF.type, LG.Board), (board, SCHEMA.name, literal(name))]
    triples += _parts(board, [thread.iri for thread in threads], ordered)
    for thread in threads:
        triples.append((thread.iri, RDF.type, LG.Thread))
        titles = (title for post in thread.posts for title in post.description.get(SCHEMA.name, ()))
        if title := _REPLY_PREFIXES.sub("", next(titles, "")):
            triples.append((thread.iri, SCHEMA.name, literal(title)))
        triples += _parts(thread.iri, [post.iri for post in thread.posts], ordered)
    return triples


def state_post(post: Post, minter: Minter) -> list[Triple]:
    """Whatever tells who wrote it is in triples with the person's IRI, which the library keeps private."""
    triples = [*minter.state(post.iri, LG.Item, post.description), (post.iri, RDF.type, LG.Post)]
    if post.parent and post.parent != post.iri:
        triples.append((post.iri, SCHEMA.parentItem, post.parent))
    if post.author.key:
        person = mint("person", minter.source, digest(post.author.key))
        triples += [(post.iri, SCHEMA.author, person), (person, RDF.type, SCHEMA.Person)]
        facts = zip((SCHEMA.name, SCHEMA.email, SCHEMA.identifier), post.author, strict=True)
        triples += [(person, predicate, literal(value)) for predicate, value in facts if value]
    return triples


def hide_people(threads: list[Thread]) -> None:
    """Full names go wherever they stand; a first or last name alone, only in threads that its bearer is in."""
    names = Names(person for thread in threads for person in _people(thread))
    for thread in threads:
        parts = frozenset().union(*map(name_parts, _people(thread)))
        for description in (post.description for post in thread.posts if not post.is_verbatim):
            for predicate in description.keys() & {SCHEMA.text, *NAMING}:
                short = parts if predicate == SCHEMA.text else frozenset()
                description[predicate] = [names.hidden_in(value, short) for value in description[predicate]]


def _people(thread: Thread) -> Iterable[Person]:
    return (person for post in thread.posts for person in (post.author, *post.others))


def _parts(whole: Term, parts: list[Term], ordered: bool) -> list[Triple]:
    positions = [(part, SCHEMA.position, number(at)) for at, part in enumerate(parts, 1)] if ordered else []
    return [(whole, SCHEMA.hasPart, part) for part in parts] + positions
