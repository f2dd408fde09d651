"""One self-contained OWL 2 DL file for Protégé: the ontology, taxonomies, a class tree, the rules and the items."""

import re
from collections.abc import Iterator

from pyoxigraph import RdfFormat, parse, serialize

from loregraph.export.class_tree import class_tree
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule
from loregraph.reasoning.swrl import read_rules, rule_triples
from loregraph.reasoning.wording import sentence
from loregraph.store import graphs
from loregraph.store.database import State
from loregraph.store.terms import (
    GENID,
    ID,
    LG,
    OWL,
    PREFIXES,
    RDF,
    RDFS,
    SCHEMA,
    SKOS,
    SWRL,
    Term,
    Triple,
    datatype_of,
    digest,
    is_iri,
    language_of,
    literal,
    local_name,
    to_ntriples,
    value_of,
)

ONTOLOGY = ID.library
_CORE = graphs.graph_iri("bundled", "ontology")
_PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
_BUILT_IN_ANNOTATIONS = (RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy)
_OWL_DATATYPES = {"integer", "decimal", "double", "float", "boolean", "dateTime", "anyURI"}
# The full text would swamp Protégé, and OWL has no way to point at a rule.
_LEFT_OUT = {SCHEMA.text, LG.firedRule}
_ENDS_IN_XML_NAME = re.compile(r"[^\W\d][\w.-]*>$")
_NOT_IN_XML = re.compile(r"\\u(?:00(?:0[0-8BCEF]|1[0-9A-F])|FFF[EF])|\\[bf]|(\\.)")


def owl_document(state: State, inferences: bool) -> Iterator[bytes]:
    hidden = graphs.retractions(state)
    skipped = [_CORE] if inferences else [_CORE, graphs.graph_iri("enricher", "classify")]
    chosen = [graph for graph in graphs.public_graphs(state) if graph not in skipped]
    stored = (t for prefix in (graphs.SHARED, graphs.ITEMS) for t in graphs.graph_triples(state, chosen, prefix))
    triples = [triple for triple in dict.fromkeys(stored) if triple not in hidden]
    core = list(graphs.graph_triples(state, [_CORE], graphs.SHARED))
    yield _rdf_xml(list(dict.fromkeys(_Document(core, triples).triples())))


class _Document:
    """OWL 2 DL wants every name declared, and each property to be of one kind; RDF promises neither."""

    def __init__(self, core: list[Triple], data: list[Triple]) -> None:
        self._core, self._data = core, data
        self._labels, self._rules = Labels.read(data), read_rules(data)[0]
        self._individuals: dict[Term, None] = {}
        self._classes = {s for s, p, o in core if p == RDF.type and o == OWL.Class}
        self._kinds = {s: o for s, p, o in data + core if p == RDF.type and o in _PROPERTY_KINDS}
        self._kinds |= dict.fromkeys(_BUILT_IN_ANNOTATIONS, OWL.AnnotationProperty)
        self._read_by_rules = {atom[0] for rule in self._rules for atom in rule.body} - {RDF.type}
        examples = {p: o for _, p, o in data if p in self._read_by_rules}
        for predicate, *arguments in (atom for rule in self._rules for atom in (*rule.body, *rule.head)):
            if predicate == RDF.type:
                self._classes.add(arguments.pop())
            else:
                valued = examples.get(predicate, arguments[-1])[0] == '"'
                self._kinds.setdefault(predicate, OWL.DatatypeProperty if valued else OWL.ObjectProperty)
            self._individuals |= dict.fromkeys(filter(is_iri, arguments))

    def triples(self) -> Iterator[Triple]:
        yield ONTOLOGY, RDF.type, OWL.Ontology
        yield ONTOLOGY, RDFS.label, literal("A Loregraph library", "en")
        core_header = {s for s, _, o in self._core if o == OWL.Ontology}
        yield from (triple for triple in self._core if triple[0] not in core_header)
        data_properties = {name for name, kind in self._kinds.items() if kind == OWL.DatatypeProperty}
        for rule in self._rules:
            yield from self._rule(rule, data_properties)
        yield from self._facts()
        yield from class_tree(self._data, self._labels)
        yield from ((individual, RDF.type, OWL.NamedIndividual) for individual in self._individuals)
        yield from ((class_, RDF.type, OWL.Class) for class_ in sorted(self._classes))
        yield from ((name, RDF.type, kind) for name, kind in self._kinds.items() if not _is_reserved(name))

    def _rule(self, rule: Rule, data_properties: set[Term]) -> Iterator[Triple]:
        """OWL has no names for rules; Protégé shows the label and the comment."""
        node = GENID[digest(rule.iri)]
        yield node, RDFS.label, literal(local_name(rule.iri))
        described = rule._replace(iri=node, comment=rule.comment or sentence(rule, self._labels))
        for s, p, o in rule_triples(described, data_properties):
            if p not in (LG.concludes, LG.usesTerm) and (s, o) != (node, rule.kind):
                yield s, p, o

    def _facts(self) -> Iterator[Triple]:
        """What is said of items, labels and whatever else rules can see."""
        data, read = self._data, self._read_by_rules
        subjects = {s for s, p, o in data if (o in self._classes if p == RDF.type else p in read)}
        subjects -= {s for s, _, o in data if o == SWRL.Imp}
        titled = {s for s, p, _ in data if p == RDFS.label}
        for s, p, o in data:
            if s in subjects and (p not in _LEFT_OUT or p in read):
                self._individuals[s] = None
                if (value := self._value(p, o)) is not None:
                    yield s, p, value
                if p in (SKOS.prefLabel, SCHEMA.name) and s not in titled and not is_iri(o):
                    yield s, RDFS.label, literal(value_of(o), language_of(o))  # what Protégé shows

    def _value(self, predicate: Term, value: Term) -> Term | None:
        """None if OWL 2 DL cannot say it. A property that nothing declares becomes an annotation."""
        if predicate == RDF.type:
            return value if value in self._classes else None
        if (_is_reserved(predicate) and predicate not in self._kinds) or not _ENDS_IN_XML_NAME.search(predicate):
            return None
        kind = self._kinds.setdefault(predicate, OWL.AnnotationProperty)
        if not is_iri(value):
            # Reasoners refuse datatypes that OWL 2 lacks, such as xsd:date.
            foreign = (datatype := datatype_of(value)) and local_name(datatype) not in _OWL_DATATYPES
            return None if kind == OWL.ObjectProperty else literal(value_of(value)) if foreign else value
        if kind == OWL.ObjectProperty:
            self._individuals[value] = None
            return value
        return value if kind == OWL.AnnotationProperty and not GENID.holds(value) else None


def _is_reserved(term: Term) -> bool:
    return any(namespace.holds(term) for namespace in (RDF, RDFS, OWL, SWRL))


def _rdf_xml(triples: list[Triple]) -> bytes:
    triples.sort(key=lambda triple: (triple[0] != ONTOLOGY, GENID.holds(triple[0]), triple[0], triple[1] != RDF.type))
    # An individual stays named even if it came in as a blank node, since rules reach only named ones.
    named = {s for s, _, o in triples if o == OWL.NamedIndividual}
    anonymous = dict.fromkeys(s for s, _, _ in triples if GENID.holds(s) and s not in named)
    blank = {node: f"_:n{at}" for at, node in enumerate(anonymous)}
    restored = ((blank.get(s, s), p, blank.get(o, o)) for s, p, o in triples)
    text = _NOT_IN_XML.sub(lambda escape: escape[1] or " ", to_ntriples(restored))
    return serialize(parse(text, RdfFormat.N_TRIPLES, lenient=True), format=RdfFormat.RDF_XML, prefixes=PREFIXES) or b""
