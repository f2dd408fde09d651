"""Names the items and subjects of a source, and states them as triples."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from loregraph.ingest.cleaning import printable
from loregraph.ingest.crosswalk import Crosswalk, Description, added_crosswalks, crosswalk
from loregraph.ingest.dates import DATE_PROPERTIES, date_literal
from loregraph.ingest.licences import creative_commons
from loregraph.ingest.reading import Warn
from loregraph.store.terms import ID, LG, RDF, SCHEMA, SKOS, Term, Triple, digest, iri, literal, mint, slug

LABEL_TYPES = (SKOS.Concept, LG.Label, LG.Term)
SUBJECTS = mint("scheme", "subjects")
_ADDRESS = re.compile(r"<?((?:https?://|urn:)[^<>]+)>?|<([^<>]+)>", re.IGNORECASE)


class Minter:
    """One for each source, since repeated ids are counted across all its files."""

    def __init__(self, source: str, loaders: Path | None = None) -> None:
        self.source, self.loaders = printable(source), loaders
        """The folder of the user's own crosswalks, which need not exist."""
        self._occurrences: Counter[tuple[str, str]] = Counter()
        self._subjects: dict[str, tuple[Term, list[Triple]]] = {}
        self._spellings: dict[Term, str] = {}
        self._crosswalks: dict[str, Crosswalk] = {}

    def crosswalk(self, name: str) -> Crosswalk:
        """With the user's changes to it."""
        if name not in self._crosswalks:
            self._crosswalks[name] = crosswalk(name, self.loaders)
        return self._crosswalks[name]

    @cached_property
    def added_crosswalks(self) -> list[Crosswalk]:
        return added_crosswalks(self.loaders)

    def mint(self, kind: str, identifier: str) -> Term:
        self._occurrences[kind, identifier] += 1
        occurrence = self._occurrences[kind, identifier]
        return mint(kind, self.source, identifier, *([str(occurrence)] if occurrence > 1 else []))

    def claims(self) -> tuple[dict[tuple[str, str], int], dict[Term, str]]:
        """All that its reading of one file can change for the next: the ids used, and the subjects' spellings."""
        return dict(self._occurrences), dict(self._spellings)

    def grant(self, occurrences: dict[tuple[str, str], int], spellings: dict[Term, str]) -> bool:
        """Takes over another's `claims`, unless that file would have been read differently after this one's."""
        if not self._occurrences.keys().isdisjoint(occurrences):
            return False
        if any(self._spellings.get(subject, spelling) != spelling for subject, spelling in spellings.items()):
            return False
        self._occurrences.update(occurrences)
        self._spellings |= spellings
        return True

    def item(self, identifier: str, description: Description) -> tuple[Term, list[Triple]]:
        item = self.mint("item", identifier)
        description = {SCHEMA.identifier: [identifier], **_without_repeated_title(description)}
        return item, self.state(item, LG.Item, description)

    def state(self, node: Term, type_: Term, description: Description) -> list[Triple]:
        triples = [(node, RDF.type, type_)]
        for predicate, values in description.items():
            if predicate == SCHEMA.about:
                for value in values:
                    triples += self.about(node, value)
            else:
                triples += [(node, predicate, term_for(predicate, value)) for value in values]
        return triples

    def about(self, node: Term, subject: str) -> list[Triple]:
        """`subject` is a name or an IRI."""
        if subject not in self._subjects:
            self._subjects[subject] = self._concept(subject)
        concept, definition = self._subjects[subject]
        return [(node, SCHEMA.about, concept), *definition]

    def _concept(self, subject: str) -> tuple[Term, list[Triple]]:
        if concept := iri_in(subject):
            return concept, [(concept, RDF.type, SKOS.Concept)]
        concept = subject_iri(subject)
        return concept, [
            *((concept, RDF.type, type_) for type_ in LABEL_TYPES),
            (concept, SKOS.prefLabel, literal(self._spellings.setdefault(concept, subject))),
            (concept, SKOS.inScheme, SUBJECTS),
            (SUBJECTS, RDF.type, SKOS.ConceptScheme),
            (SUBJECTS, SKOS.prefLabel, literal("Subjects")),
        ]


BytesReader = Callable[[bytes, str, Minter, Warn], list[Triple]]
"""Takes a file's content and its path inside the source. Raises UnreadableError."""


def iri_in(subject: str) -> Term | None:
    """None for a name. Without angle brackets, only web addresses and URNs count, since "Rome:history" is a name."""
    if address := _ADDRESS.fullmatch(subject):
        with suppress(ValueError):
            return iri((address[1] or address[2]).replace(" ", "%20"))
    return None


def _address_or_text(value: str) -> Term:
    return iri_in(value) or literal(value)


def licence_term(stated: str) -> Term:
    licence = creative_commons(stated) or stated
    return literal(licence) if " " in licence else _address_or_text(licence)


_TERM_MAKERS: dict[Term, Callable[[str], Term]] = {
    **dict.fromkeys(DATE_PROPERTIES, date_literal),
    **dict.fromkeys([SCHEMA.url, SCHEMA.mentions], _address_or_text),
    SCHEMA.license: licence_term,
    LG.inferred: str,
}


def term_for(predicate: Term, value: str) -> Term:
    """A typed date, an IRI for an address or a known licence, and otherwise plain text."""
    return _TERM_MAKERS.get(predicate, literal)(value)


def subject_iri(name: str) -> Term:
    readable, folded = slug(name), name.casefold()
    if readable.replace("-", " ") == folded:
        return ID[f"subject/{readable}"]
    # The slug has lost what tells "C++" from "C#". No slug holds "--", so this meets no plain name either.
    return ID[f"subject/{readable}--{digest(folded)[:8]}"]


def _without_repeated_title(description: Description) -> Description:
    if SCHEMA.name in description and SCHEMA.text in description:
        first_line, _, rest = description[SCHEMA.text][0].partition("\n")
        if first_line.casefold() == description[SCHEMA.name][0].casefold():
            return description | {SCHEMA.text: [rest] if rest else []}
    return description
