"""The items as schema.org learning resources in JSON-LD, shaped as the AMB profile shapes them."""

from collections.abc import Iterator

import orjson

from loregraph.export.records import Record, records
from loregraph.store.database import State
from loregraph.store.terms import LG, SCHEMA, SKOS, Term, iri, is_iri, local_name, value_of

# Inline, so that the file can be read with no network.
_CONTEXT = {
    "@vocab": SCHEMA.base,
    "id": "@id",
    "type": "@type",
    "url": {"@type": "@id"},
    "Concept": value_of(SKOS.Concept),
    "inScheme": value_of(SKOS.inScheme),
    "prefLabel": {"@id": value_of(SKOS.prefLabel), "@container": "@language"},
    "assigned": {"@id": value_of(LG.isClassified), "@type": "@id"},
    "inferred": {"@id": value_of(LG.inferred), "@type": "@vocab"},
}
_SINGLE = ("url", "datePublished", "dateCreated", "dateModified")
_LISTS = ("inLanguage", "keywords", "encodingFormat")
_KINDS = ("learningResourceType", "educationalLevel")
_AGENTS = {"creator": SCHEMA.author, "contributor": SCHEMA.contributor, "publisher": SCHEMA.publisher}


def lrmi(state: State) -> Iterator[bytes]:
    yield b'{"@context":' + orjson.dumps(_CONTEXT) + b',\n"@graph":['
    for number, record in enumerate(records(state)):
        yield (b",\n" if number else b"\n") + orjson.dumps(_resource(record))
    yield b"\n]}\n"


def _resource(record: Record) -> dict[str, object]:
    item, assigned = record.item, record.assigned
    licences = [{"id": text} if _is_address(text) else text for text in record.texts(SCHEMA.license)]
    resource = {
        "id": value_of(item.iri),
        "type": ["LearningResource"],
        "identifier": item.id,
        "name": item.title,
        "description": item.description,
        **{key: _one_or_all(record.texts(SCHEMA[key])) for key in _SINGLE},
        **{key: record.texts(SCHEMA[key]) for key in _LISTS},
        **{key: [_kind(record, value) for value in record.said.get(SCHEMA[key], ())] for key in _KINDS},
        **{key: [{"name": name} for name in record.texts(predicate)] for key, predicate in _AGENTS.items()},
        "license": _one_or_all(licences),
        "about": [_concept(record, label) for label in (*item.subjects, *assigned)],
        "assigned": list(map(value_of, assigned)),
        "inferred": list(map(local_name, record.inferred)),
        "text": item.text,
    }
    return {key: value for key, value in resource.items() if value}


def _one_or_all(values: list[str] | list[dict[str, str] | str]) -> object:
    return values[0] if len(values) == 1 else values


def _is_address(text: str) -> bool:
    try:
        return bool(iri(text)) and text.startswith(("http://", "https://"))
    except ValueError:
        return False


def _kind(record: Record, value: Term) -> object:
    return _concept(record, value) if is_iri(value) else value_of(value)


def _concept(record: Record, label: Term) -> dict[str, object]:
    concept: dict[str, object] = {"id": value_of(label), "type": "Concept"}
    if names := record.labels.names.get(label):
        concept["prefLabel"] = {language or "@none": name for language, name in names.items()}
    if schemes := record.labels.schemes.get(label):
        concept["inScheme"] = {"id": value_of(schemes[0])}
    return concept
