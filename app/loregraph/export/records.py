"""Each item with all that is known of it, a bucket at a time, and the plainest way to write that: JSON Lines."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from loregraph.reasoning.labels import Labels
from loregraph.store import graphs
from loregraph.store.database import Key, State
from loregraph.store.items import Item, read_items
from loregraph.store.terms import LG, SCHEMA, Term, Triple, is_iri, value_of


@dataclass
class Record:
    item: Item
    said: dict[Term, list[Term]]
    """Each property's values."""
    labels: Labels

    def texts(self, predicate: Term) -> list[str]:
        """A value that is a thing, such as an author in a source of RDF, is given by its name if it has one."""
        values = self.said.get(predicate, ())
        named = predicate not in (SCHEMA.license, SCHEMA.url)
        return list(dict.fromkeys(self.name(o) if named and is_iri(o) else value_of(o) for o in values))

    def name(self, thing: Term) -> str:
        """In the item's language if it can be, and the IRI if there is no name."""
        language = self.item.language.partition("-")[0] or "en"
        return self.labels.name(thing, language) if thing in self.labels.names else value_of(thing)

    @property
    def assigned(self) -> list[Term]:
        """The most specific of its labels, without the subjects that it was given."""
        classified = set(self.said.get(LG.isClassified, ()))
        implied = {parent for label in classified for parent in self.labels.parents.get(label, ()) if parent != label}
        return sorted(classified.difference(implied, self.item.subjects))

    @property
    def inferred(self) -> list[Term]:
        return self.said.get(LG.inferred, [])


def records(state: State) -> Iterator[Record]:
    knowledge, hidden = graphs.default_graph(state, graphs.SHARED), graphs.retractions(state)
    labels = Labels.read(knowledge)
    elsewhere: dict[Term, list[Triple]] = {}
    for s, p, o in knowledge:
        elsewhere.setdefault(s, []).append((s, p, o))
        if p == SCHEMA.name:
            labels.names.setdefault(s, {"": value_of(o)})
    derived = graphs.public_graphs(state, "enricher")
    written: set[Term] = set()
    for key, digest in graphs.segments(state, graphs.public_graphs(state, "source", "edits"), graphs.ITEMS).items():
        triples = graphs.read_triples(state, digest)
        triples += [triple for item in graphs.items_in(triples) for triple in elsewhere.get(item, ())]
        for graph in derived:
            triples += graphs.read_triples(state, state.digest(Key(graphs.SEGMENT, graph, key.part)))
        triples = [triple for triple in dict.fromkeys(triples) if triple not in hidden]
        said: dict[Term, dict[Term, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for s, p, o in triples:
            said[s][p].append(o)
        for item in (item for item in read_items(triples) if item.iri not in written):
            written.add(item.iri)
            yield Record(item, said[item.iri], labels)


def json_lines(state: State) -> Iterator[bytes]:
    for record in records(state):
        item = record.item
        depths = {topic: len(record.labels.path(topic)) for topic in record.said.get(LG.inTopic, ())}
        row = {
            "id": item.id,
            "iri": value_of(item.iri),
            "title": item.title,
            "text": item.body,
            "language": item.language,
            "subjects": list(map(value_of, item.subjects)),
            "labels": sorted(map(value_of, record.said.get(LG.isClassified, ()))),
            "topics": list(map(value_of, sorted(depths, key=depths.__getitem__))),
            "keyphrases": [],
            "summary": "",
            "similar": [],
            "duplicates": [],
            "overlaps": [],
        }
        yield json.dumps(row, ensure_ascii=False).encode() + b"\n"
