"""Small SKOS vocabularies, written as outlines."""

from collections import defaultdict

from rdflib import SKOS, Graph

from loregraph import Library
from support import write_jsonl


def address(scheme, key):
    return f"https://example.org/{scheme}/{key}"


def write_vocabulary(folder, scheme, concepts, language="en"):
    """A concept is "key: name | synonym < parent's key"; without "key:", its name is its key."""
    lines = [f"@prefix skos: <{SKOS}> . @prefix : <{address(scheme, '')}> ."]
    lines.append(f"<https://example.org/{scheme}> a skos:ConceptScheme .")
    for concept in concepts:
        written, *parents = map(str.strip, concept.split("<"))
        key, _, names = written.rpartition(": ")
        name, *synonyms = map(str.strip, names.split("|"))
        said = [f'skos:prefLabel "{name}"@{language}', *(f'skos:altLabel "{at}"@{language}' for at in synonyms)]
        said += [f"skos:broader :{parent}" for parent in parents]
        lines.append(f":{key or name.replace(' ', '-')} a skos:Concept ; {' ; '.join(said)} .")
    path = folder / f"{scheme}.ttl"
    path.write_text("\n".join(lines), "utf-8")
    return path


def library_of(folder, a, b, tags=(), language="en"):
    """Each of `tags` is an item's subjects, as "a/key b/key"."""
    paths = [write_vocabulary(folder, "a", a), write_vocabulary(folder, "b", b, language)]
    rows = [
        {"id": str(at), "title": f"Record {at}", "subjects": [address(*tag.split("/")) for tag in own.split()]}
        for at, own in enumerate(tags)
    ]
    library = Library(folder / "library")
    library.add(*paths, *([write_jsonl(folder / "items.jsonl", rows)] if rows else []))
    return library


def key_of(iri):
    return str(iri).rpartition("/")[2]


def proposed(library, **options):
    return {
        (key_of(m.source.iri), m.relation, key_of(m.target.iri)) for m in library.align("a", "b", **options).proposed
    }


def exported(library):
    return Graph().parse(data=b"".join(library.export("skos")), format="turtle")


def edges(library):
    return {(key_of(child), key_of(parent)) for child, parent in exported(library).subject_objects(SKOS.broader)}


def closure(pairs):
    """By Warshall's method."""
    above = defaultdict(set)
    for child, parent in pairs:
        above[child].add(parent)
    for middle in list(above):
        for own in above.values():
            own |= above[middle] if middle in own else set()
    return above
