"""Small sources, and ways to look at a library from outside."""

import base64
import json

from pyoxigraph import RdfFormat, parse

from support import write_jsonl

EX = "http://example.org/"
SUBJECT = "https://w3id.org/loregraph/id/subject/"
GRAPH = "https://w3id.org/loregraph/id/graph/"

_THEMES = {
    "sky": ["comet", "planet", "orbit", "telescope", "galaxy"],
    "kitchen": ["flour", "oven", "dough", "butter", "yeast"],
    "burrow": ["wombat", "marsupial", "pouch", "burrow", "eucalyptus"],
}
BURROW_WORDS = _THEMES["burrow"]


def lessons(theme, count=8):
    """Each uses three of its theme's five nouns."""
    nouns = _THEMES[theme]
    triplets = [[nouns[(number + step) % 5] for step in range(3)] for number in range(count)]
    return [
        {
            "id": f"{theme}-{number}",
            "title": f"The {a}",
            "text": f"The {a} is near the {b}. A {b} needs a {c}, and the {c} has a {a}. We like the {a}.",
            "subjects": [theme],
        }
        for number, (a, b, c) in enumerate(triplets)
    ]


def source(path, *ids, **fields):
    path.parent.mkdir(parents=True, exist_ok=True)
    return write_jsonl(path, [{"id": id_, "text": f"All about {id_}.", **fields} for id_ in ids])


def turtle(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    prefixes = {
        "": EX,
        "lg": "https://w3id.org/loregraph/ontology#",
        "schema": "https://schema.org/",
        "skos": "http://www.w3.org/2004/02/skos/core#",
        "xsd": "http://www.w3.org/2001/XMLSchema#",
    }
    path.write_text("".join(f"@prefix {name}: <{base}> .\n" for name, base in prefixes.items()) + body, "utf-8")
    return path


def item_iri(source_name, id_):
    return f"<https://w3id.org/loregraph/id/item/{source_name}/{id_}>"


def values(library, query):
    return sorted(value for row in library.query(query).rows() for value in row.values())


def ids(library):
    return values(library, "SELECT ?id { ?item a lg:Item ; schema:identifier ?id }")


def labels_of(library, item):
    return values(library, f"SELECT ?label {{ {item} lg:isClassified ?label }}")


def ask(library, pattern):
    return json.loads(library.query(f"ASK {{ {pattern} }}").content)["boolean"]


def quads(library):
    """All that queries see. The default graph is named ""."""
    everything = library.query("SELECT ?s ?p ?o ?g { { ?s ?p ?o } UNION { GRAPH ?g { ?s ?p ?o } } }", format="tsv")
    return {tuple(line.split("\t")) for line in everything.text.splitlines()[1:]}


def dump(library, **options):
    return b"".join(library.export("nq", **options))


def all_that_is_public(library):
    """Every export and all that queries see, with the models decoded, in lower case."""
    pieces = [repr(quads(library)).encode()]
    pieces += [piece for format in ("nq", "ttl", "skos", "jsonl", "owl") for piece in library.export(format)]
    for quad in parse(dump(library), RdfFormat.N_QUADS):
        if quad.predicate.value.endswith("#restoreData"):
            pieces.append(base64.b64decode(json.loads(quad.object.value).get("model", "")))
    return b"".join(pieces).lower()


def snapshots(library):
    return sorted(path for path in (library.path / "cache" / "snapshots").iterdir() if path.is_dir())


def states(library):
    return {enricher.name: enricher.state for enricher in library.status().enrichers}
