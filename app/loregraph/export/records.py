"""One JSON object for each item."""

import json
from collections.abc import Iterator

from loregraph.reasoning.labels import Labels
from loregraph.store import graphs
from loregraph.store.database import Key, State
from loregraph.store.items import objects_by_subject, read_items
from loregraph.store.terms import LG, Term, Triple, value_of


def json_lines(state: State) -> Iterator[bytes]:
    knowledge, hidden = graphs.default_graph(state, graphs.SHARED), graphs.retractions(state)
    labels = Labels.read(knowledge)
    elsewhere: dict[Term, list[Triple]] = {}
    for triple in knowledge:
        elsewhere.setdefault(triple[0], []).append(triple)
    derived = graphs.public_graphs(state, "enricher")
    written: set[Term] = set()
    for key, digest in graphs.segments(state, graphs.public_graphs(state, "source", "edits"), graphs.ITEMS).items():
        triples = graphs.read_triples(state, digest)
        triples += [triple for item in graphs.items_in(triples) for triple in elsewhere.get(item, ())]
        for graph in derived:
            triples += graphs.read_triples(state, state.digest(Key(graphs.SEGMENT, graph, key.part)))
        triples = [triple for triple in dict.fromkeys(triples) if triple not in hidden]
        classified, topics = (objects_by_subject(triples, predicate) for predicate in (LG.isClassified, LG.inTopic))
        for item in (item for item in read_items(triples) if item.iri not in written):
            written.add(item.iri)
            path = sorted(topics.get(item.iri, ()), key=lambda topic: len(labels.path(topic)))
            record = {
                "id": item.id,
                "iri": value_of(item.iri),
                "title": item.title,
                "text": item.body,
                "language": item.language,
                "subjects": list(map(value_of, item.subjects)),
                "labels": sorted(map(value_of, classified.get(item.iri, ()))),
                "topics": list(map(value_of, path)),
                "keyphrases": [],
                "summary": "",
                "similar": [],
                "duplicates": [],
                "overlaps": [],
            }
            yield json.dumps(record, ensure_ascii=False).encode() + b"\n"
