"""A small catalogue in which each subject has words of its own."""

import random

from loregraph import Library
from support import write_jsonl

EX = "http://example.org/"
WORDS = {
    "volcanoes": ["lava", "magma", "crater", "eruption", "basalt", "ash"],
    "glaciers": ["ice", "moraine", "crevasse", "snow", "fjord", "meltwater"],
    "bees": ["pollen", "hive", "nectar", "honey", "swarm", "queen"],
    "bread": ["flour", "yeast", "dough", "oven", "crust", "loaf"],
}
VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:nature a skos:ConceptScheme ; skos:prefLabel "Nature"@en .
:geology a skos:Concept ; skos:prefLabel "geology"@en .
:volcanoes a skos:Concept ; skos:prefLabel "volcanoes"@en, "tulivuoret"@fi ; skos:notation "551.21" ;
    skos:broader :geology .
:glaciers a skos:Concept ; skos:prefLabel "glaciers"@en ; skos:broader :geology .
:bees a skos:Concept ; skos:prefLabel "bees"@en .
:bread a skos:Concept ; skos:prefLabel "bread"@en .
"""


def records(count=80, prefix=EX):
    """Two fifths are about volcanoes. With no `prefix`, subjects are names."""
    chance, subjects = random.Random(0), ["volcanoes", *WORDS]
    return [
        {"id": str(n), "text": f"On the {' and '.join(chance.sample(WORDS[s], 4))}, part {n}", "subjects": [prefix + s]}
        for n, s in enumerate(subjects * (count // 5))
    ]


def build_catalogue(folder, rows=None):
    (folder / "vocabulary.ttl").write_text(VOCABULARY, "utf-8")
    library = Library(folder / "library")
    library.build(folder / "vocabulary.ttl", write_jsonl(folder / "items.jsonl", rows or records()), only=["rules"])
    return library
