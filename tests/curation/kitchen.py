"""A small library whose every classification can be worked out by hand."""

import shutil

from rdflib import Namespace

from loregraph import Library
from support import write_jsonl

EX = Namespace("http://example.org/")
LG = Namespace("https://w3id.org/loregraph/ontology#")
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> . @prefix : <http://example.org/> .
:food skos:prefLabel "Food"@en, "Essen"@de .
:baking skos:prefLabel "Baking"@en ; skos:broader :food .
:bread skos:prefLabel "Bread"@en ; skos:broader :baking .
:soups skos:prefLabel "Soups"@en ; skos:broader :food .
:science skos:prefLabel "Science"@en .
:astronomy skos:prefLabel "Astronomy"@en ; skos:broader :science .
"""
ITEMS = [
    {"id": "loaf", "title": "A loaf", "text": "Knead the dough and add yeast.", "subjects": [EX.bread]},
    {"id": "pizza", "title": "Pizza", "text": "Stretch the dough thinly."},
    {"id": "money", "title": "Slang", "text": "Dough is slang for money."},
    {"id": "holes", "title": "Gravity", "text": "Black holes bend light."},
    {"id": "sock", "title": "Darning", "text": "A black sock has a hole."},
]
DOUGH = 'hasTerm(?i, "dough") -> isClassified(?i, "Baking")'
SLANG = 'hasTerm(?i, "slang") -> vetoed(?i, "Baking")'


def kitchen(folder):
    """Nothing is learned, so only people's rules and the standing ones run."""
    (folder / "vocabulary.ttl").write_text(VOCABULARY, "utf-8")
    library = Library(folder / "library")
    library.add(folder / "vocabulary.ttl", write_jsonl(folder / "items.jsonl", ITEMS))
    return library


def copy_of(library, folder):
    return Library(shutil.copytree(library.path, folder / "copy", ignore=shutil.ignore_patterns("cache")))


def classified(library):
    """Pairs of the ends of an item's IRI and a label's."""
    return {(item.split("/")[-1], label.split("/")[-1]) for item, label in library.graph[: LG.isClassified]}


def having(library, label):
    return {item for item, its in classified(library) if its == label}
