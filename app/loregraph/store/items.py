"""Items as plain values, read from their triples."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from loregraph.store.terms import LG, RDF, SCHEMA, Term, Triple, value_of

_FIELD_OF = {
    SCHEMA.identifier: "id",
    SCHEMA.name: "title",
    SCHEMA.text: "text",
    SCHEMA.description: "description",
    SCHEMA.inLanguage: "language",
}


@dataclass(slots=True)
class Item:
    iri: Term
    id: str = ""
    title: str = ""
    text: str = ""
    description: str = ""
    language: str = ""
    subjects: list[Term] = field(default_factory=list)

    @property
    def body(self) -> str:
        """What is analysed beside the title."""
        return self.text or self.description


def read_items(triples: list[Triple]) -> list[Item]:
    """In the order given. Of several values for one field the last counts, so put people's edits last."""
    is_a, about = RDF.type, SCHEMA.about
    items = {s: Item(s) for s, p, o in triples if p == is_a and o == LG.Item}
    for s, p, o in triples:
        if p in _FIELD_OF and s in items:
            setattr(items[s], _FIELD_OF[p], value_of(o))
        elif p == about and s in items and o not in items[s].subjects:
            items[s].subjects.append(o)
    return list(items.values())


def objects_by_subject(triples: Iterable[Triple], predicate: Term) -> dict[Term, list[Term]]:
    found: dict[Term, list[Term]] = {}
    for s, p, o in triples:
        if p == predicate:
            found.setdefault(s, []).append(o)
    return found
