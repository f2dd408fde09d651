"""What things are called, and where labels stand in their hierarchies."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from loregraph.ancestry import ancestors
from loregraph.store.terms import DCT, LG, RDF, RDFS, SKOS, Term, Triple, is_iri, language_of, local_name, value_of

_DC_TITLE = "<http://purl.org/dc/elements/1.1/title>"


@dataclass
class Labels:
    names: dict[Term, dict[str, str]]
    """By language; "" for a name with none."""
    spellings: dict[Term, str]
    """Of terms, as texts have them: "gene", where the topic is called "Genes"."""
    parents: dict[Term, list[Term]]
    schemes: dict[Term, list[Term]]
    topics: list[Term]

    @classmethod
    def read(cls, triples: Iterable[Triple]) -> "Labels":
        labels = cls({}, {}, {}, {}, [])
        fallback: dict[Term, dict[str, str]] = {}
        titles: dict[Term, dict[str, str]] = {}
        names_by = {SKOS.prefLabel: labels.names, RDFS.label: fallback, DCT.title: titles, _DC_TITLE: titles}
        links_by = {SKOS.broader: labels.parents, SKOS.inScheme: labels.schemes}
        is_a, topic = RDF.type, LG.Topic
        for s, p, o in triples:
            if p in names_by and not is_iri(o):
                names_by[p].setdefault(s, {})[language_of(o)] = value_of(o)
            elif p in links_by and is_iri(o) and o not in links_by[p].setdefault(s, []):
                links_by[p][s].append(o)
            elif p == is_a and o == topic:
                labels.topics.append(s)
        labels.spellings = {s: next(iter(names.values())) for s, names in fallback.items() if s in labels.names}
        labels.names = titles | fallback | labels.names
        return labels

    def name(self, thing: Term, language: str = "en") -> str:
        names = self.names.get(thing)
        if not names:
            return local_name(thing) if is_iri(thing) else value_of(thing)
        return names.get(language) or names.get("") or names.get("en") or next(iter(names.values()))

    def path(self, label: Term) -> list[Term]:
        """A way down to the label from the top of its hierarchy."""
        if label not in self._paths:
            self._paths[label] = self._path(label)
        return self._paths[label]

    def _path(self, label: Term) -> list[Term]:
        # Breadth first and never twice through a label, since vocabularies have cycles.
        child_of: dict[Term, Term | None] = {label: None}
        level = [label]
        while above := {p: child for child in level for p in self.parents.get(child, ()) if p not in child_of}:
            child_of |= above
            level = list(above)
        top: Term | None = next((at for at in reversed(child_of) if not self.parents.get(at)), level[0])
        path = []
        while top:
            path.append(top)
            top = child_of[top]
        return path

    def ancestors(self, label: Term) -> set[Term]:
        return ancestors(label, self.parents)

    @cached_property
    def _paths(self) -> dict[Term, list[Term]]:
        return {}
