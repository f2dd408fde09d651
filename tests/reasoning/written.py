"""Small libraries and rules, written as text."""

from loregraph import Library
from loregraph.reasoning.rules import Rule
from loregraph.reasoning.swrl import rule_triples
from loregraph.reasoning.syntax import parse_rule
from loregraph.store.terms import PREFIXES, to_ntriples

EX = "http://example.org/"
_PROLOGUE = "".join(f"PREFIX {prefix}: <{base}>\n" for prefix, base in (PREFIXES | {"ex": EX}).items())


def rule(name, text, **fields):
    """`ex:` may be used."""
    sides = parse_rule(text.replace("ex:", "rule:EX"))
    body, head = (
        tuple(tuple(term.replace(f"{PREFIXES['rule']}EX", EX) for term in atom) for atom in side) for side in sides
    )
    return Rule(f"<{EX}{name}>", body, head, name=name, **fields)


def turtle(text, *rules):
    return _PROLOGUE + text + "\n" + to_ntriples(triple for one in rules for triple in rule_triples(one))


def library_of(folder, text, *rules):
    """With no enricher but `classify`."""
    (folder / "knowledge.ttl").write_text(turtle(text, *rules), "utf-8")
    library = Library(folder / "library")
    library.add(folder / "knowledge.ttl")
    return library


def update(library, text):
    return library.update(_PROLOGUE + text)


def insert(library, *rules):
    return library.update(f"INSERT DATA {{ {to_ntriples(t for one in rules for t in rule_triples(one))} }}")


def pairs(library, predicate, reasoning="stored"):
    """By the ends of their IRIs."""
    rows = library.query(f"{_PROLOGUE} SELECT * {{ ?s {predicate} ?o }}", reasoning=reasoning).rows()
    return {tuple(row[side].rpartition("/")[2] for side in "so") for row in rows}


LESSONS = """
ex:planet skos:broader ex:astronomy . ex:metal skos:broader ex:chemistry .
ex:sky a lg:Item ; schema:identifier "sky" ; schema:name "Mercury orbits the Sun" .
ex:lab a lg:Item ; schema:identifier "lab" ; schema:name "Mercury in old clinical thermometers" .
ex:thermometer rdfs:label "clinical thermometer" .
"""
PLANET = rule("is-planet", "lg:hasTerm(?i, term:mercury) -> lg:isClassified(?i, ex:planet)")
VETO = rule("no-planet", "lg:hasTerm(?i, ex:thermometer) -> lg:vetoed(?i, ex:planet)")
