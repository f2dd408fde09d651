"""What an OWL file says, in a form that is the same however Protégé has spelled and ordered it."""

from collections import defaultdict
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from pathlib import Path

from pyoxigraph import RdfFormat

from loregraph.errors import UnreadableError
from loregraph.ingest.files import MAX_DATA_BYTES, read_file
from loregraph.ingest.linked_data import RDF_FORMATS
from loregraph.ingest.rdf import parse_rdf
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.swrl import read_rules
from loregraph.store.terms import (
    GENID,
    LG,
    OWL,
    RDF,
    RDFS,
    SWRL,
    XSD,
    Term,
    Triple,
    datatype_of,
    digest,
    value_of,
)

_MARK = b"exportBaseline"
_NUMBERS = {XSD.integer, XSD.decimal, XSD.double, XSD.float}
_EITHER_WAY = {OWL.inverseOf, OWL.disjointWith, OWL.equivalentClass, OWL.equivalentProperty, OWL.sameAs}
# Protégé declares these of its own accord.
_DECLARATIONS = {OWL.NamedIndividual, OWL.AnnotationProperty, RDFS.Datatype, SWRL.Variable, SWRL.Builtin, OWL.Thing}
_DEEPEST_NESTING = 50


class SavedOntology:
    def __init__(self, triples: list[Triple]) -> None:
        self.baseline = next((value_of(o) for _, p, o in triples if p == LG.exportBaseline), "")
        self.labels = Labels.read(triples)
        rules, self.problems = read_rules(triples)
        never = (RDF.type, OWL.Nothing)  # what keeps reasoners from running a rule that is switched off
        self.rules = [rule._replace(body=tuple(a for a in rule.body if a[::2] != never)) for rule in rules]
        rule_nodes = {s for s, p, o in triples if p == RDF.type and o == SWRL.Imp}
        self.unreadable = {self.labels.name(node) for node in rule_nodes - {rule.iri for rule in rules}}
        """The names of the rules that have problems."""
        self.facts = _facts([triple for triple in triples if triple[0] not in rule_nodes], triples)

    @classmethod
    def of_export(cls, path: Path) -> "SavedOntology | None":
        """None unless the file began as an OWL export. Reading it as a source will tell what is wrong with it."""
        syntax = RDF_FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix)
        with suppress(UnreadableError, OSError, RecursionError):
            if syntax and _MARK in (data := read_file(path, MAX_DATA_BYTES)):
                # Protégé calls a file .owl whatever its syntax.
                for attempt in dict.fromkeys((syntax, RdfFormat.TURTLE)):
                    with suppress(UnreadableError):
                        triples = parse_rdf(data, attempt, "saved")
                        return cls(triples) if any(p == LG.exportBaseline for _, p, _ in triples) else None
        return None

    @classmethod
    def parse(cls, rdf_xml: bytes) -> "SavedOntology":
        return cls(parse_rdf(rdf_xml, RdfFormat.RDF_XML, "exported"))


def _facts(triples: list[Triple], everything: list[Triple]) -> set[Triple]:
    """A blank node goes by a digest of what is said of it."""
    said: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
    facts = [(s, p, _plain(o)) for s, p, o in triples if p != RDF.type or o not in _DECLARATIONS]
    for s, p, o in facts:
        if GENID.holds(s):
            said[s].append((p, o))
    digests: dict[Term, Term] = {}

    def named(node: Term, depth: int = 0) -> Term:
        if not GENID.holds(node):
            return node
        if node not in digests:
            digests[node] = GENID["cycle"]
            parts = said.get(node, []) if depth < _DEEPEST_NESTING else []
            digests[node] = GENID[digest(*sorted(p + named(o, depth + 1) for p, o in parts))]
        return digests[node]

    nested = {o for _, _, o in everything if GENID.holds(o)}
    whole = ((named(s), p, named(o)) for s, p, o in facts if s not in nested)
    return {(o, p, s) if p in _EITHER_WAY and o < s else (s, p, o) for s, p, o in whole}


def _plain(value: Term) -> Term:
    """The OWL API writes the decimal 1 as an integer in Turtle, and respells floating-point numbers."""
    if value[0] == '"' and datatype_of(value) in _NUMBERS:
        with suppress(InvalidOperation):
            return f'"{Decimal(value_of(value)).normalize()}"^^{XSD.decimal}'
    return value
