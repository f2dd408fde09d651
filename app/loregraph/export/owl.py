"""One self-contained OWL 2 DL file for Protégé: the ontology, taxonomies, a class tree, the rules and the items."""

import re
from collections.abc import Iterator

from pyoxigraph import RdfFormat, parse, serialize

from loregraph.export.baseline import Baseline, OwlOptions, graph_digest, state_of
from loregraph.export.class_tree import class_tree
from loregraph.export.part import Part, cut
from loregraph.export.user_axioms import is_plain_axiom
from loregraph.reasoning.axioms import read_axioms
from loregraph.reasoning.labels import Labels
from loregraph.reasoning.rules import Rule, is_builtin, variables
from loregraph.reasoning.swrl import read_rules, rule_triples, switches_off
from loregraph.reasoning.syntax import short_name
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
_INFERRED = graphs.graph_iri("enricher", "classify")
_PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
_BUILT_IN_ANNOTATIONS = (RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy)
_OWL_DATATYPES = {"integer", "decimal", "double", "float", "boolean", "dateTime", "anyURI"}
# The full text would swamp Protégé, and OWL has no way to point at a rule.
_LEFT_OUT = {SCHEMA.text, LG.firedRule}
_ENDS_IN_XML_NAME = re.compile(r"[^\W\d][\w.-]*>$")
_NOT_IN_XML = re.compile(r"\\u(?:00(?:0[0-8BCEF]|1[0-9A-F])|FFF[EF])|\\[bf]|(\\.)")


def owl_document(state: State, options: OwlOptions) -> Iterator[bytes]:
    yield Document(state, options).rdf_xml()


def exported_before(head: State, note: str) -> bytes | None:
    """The file that carried this note, as it was written. None if this library cannot have written it."""
    baseline = Baseline.read(note)
    if baseline is None or (state := state_of(baseline, head)) is None:
        return None
    document = Document(state, baseline.options)
    return document.rdf_xml() if document.baseline == baseline else None


class Document:
    """OWL 2 DL wants every name declared, and each property to be of one kind; RDF promises neither."""

    def __init__(self, state: State, options: OwlOptions) -> None:
        self._core = core = list(graphs.graph_triples(state, [_CORE], graphs.SHARED))
        data, inferred = _read(state)
        self._labels = Labels.read(data)
        declared = [(s, o) for s, p, o in data + core if p == RDF.type and not GENID.holds(s) and not _is_reserved(s)]
        self._classes = {s for s, kind in declared if kind in (OWL.Class, RDFS.Class)}
        self._kinds = {s: kind for s, kind in declared if kind in _PROPERTY_KINDS}
        self._kinds |= dict.fromkeys((*_BUILT_IN_ANNOTATIONS, LG.exportBaseline), OWL.AnnotationProperty)
        self._axioms = dict.fromkeys(t for t in data if is_plain_axiom(t, self._classes, self._kinds))
        # Reasoners ignore the switch, and HermiT refuses a file with a built-in even where it cannot matter.
        rules = [rule for rule in read_rules(data)[0] if rule.enabled or not any(map(is_builtin, rule.body))]
        rules += read_axioms([triple for triple in data if triple not in self._axioms], core, rules)[0]
        self.part = part = cut(Part(data, rules), options.branch, options.sample)
        self.unsayable = [rule for rule in part.rules if not self._can_say(rule)]
        self.rules = [rule for rule in part.rules if self._can_say(rule)]
        self._individuals: dict[Term, None] = {}
        self._declare_what_rules_use(data)
        self._data = part.triples if options.inferences else list(_premises(part, inferred))
        self._triples = sorted(set(self._content()))
        self.baseline = Baseline(graph_digest(state), digest(to_ntriples(self._triples)), options)

    def rdf_xml(self) -> bytes:
        return _rdf_xml([(ONTOLOGY, LG.exportBaseline, literal(self.baseline.written())), *self._triples])

    def _can_say(self, rule: Rule) -> bool:
        """OWL's rules cannot read annotations, such as labels' names, nor have a variable for a class."""
        return all(
            is_iri(atom[2])
            if atom[0] == RDF.type
            else self._kinds.get(atom[0]) != OWL.AnnotationProperty
            and (atom[0] == OWL.differentFrom or not _is_reserved(atom[0]))
            for atom in (*rule.body, *rule.head)
        )

    def _declare_what_rules_use(self, data: list[Triple]) -> None:
        with_values = {p for _, p, o in data if not is_iri(o)}
        for rule in self.rules:
            atoms = (*rule.body, *rule.head)
            values = variables(*filter(is_builtin, atoms))
            for predicate, *arguments in atoms:
                if predicate == RDF.type:
                    self._classes.add(arguments.pop())
                elif not is_builtin((predicate,)) and predicate != OWL.differentFrom:
                    valued = predicate in with_values or arguments[1] in values or arguments[1][0] == '"'
                    kind = self._kinds.setdefault(predicate, OWL.DatatypeProperty if valued else OWL.ObjectProperty)
                    values += arguments[1:] if kind == OWL.DatatypeProperty else []
                self._individuals |= dict.fromkeys(filter(is_iri, arguments))

    def _content(self) -> Iterator[Triple]:
        yield ONTOLOGY, RDF.type, OWL.Ontology
        yield ONTOLOGY, RDFS.label, literal("A Loregraph library", "en")
        for rule in self.unsayable:
            yield ONTOLOGY, RDFS.comment, literal(f"The rule {short_name(rule)} is left out: OWL cannot state it.")
        core_header = {s for s, _, o in self._core if o == OWL.Ontology}
        yield from (triple for triple in self._core if triple[0] not in core_header)
        yield from self._axioms
        data_properties = {name for name, kind in self._kinds.items() if kind == OWL.DatatypeProperty}
        for rule in self.rules:
            yield from self._rule(rule, data_properties)
        yield from self._facts()
        yield from class_tree(self._data, self._labels)
        yield from ((individual, RDF.type, OWL.NamedIndividual) for individual in self._individuals)
        yield from ((class_, RDF.type, OWL.Class) for class_ in self._classes if not _is_reserved(class_))
        yield from ((name, RDF.type, kind) for name, kind in self._kinds.items() if not _is_reserved(name))

    def _rule(self, rule: Rule, data_properties: set[Term]) -> Iterator[Triple]:
        """OWL has no IRIs for rules; Protégé shows the label and the comment."""
        node, comment = GENID[digest(rule.iri)], rule.comment or sentence(rule, self._labels)
        # Reasoners ignore the switch, so a disabled rule also gets a condition that nothing meets.
        never = () if rule.enabled else ((RDF.type, (*rule.body, *rule.head)[0][1], OWL.Nothing),)
        described = rule._replace(iri=node, body=rule.body + never, name=short_name(rule), comment=comment)
        for s, p, o in rule_triples(described, data_properties):
            if p not in (LG.concludes, LG.usesTerm) and (s, o) != (node, rule.kind):
                yield s, p, o

    def _facts(self) -> Iterator[Triple]:
        """What is said of items, labels and whatever else rules can see."""
        data = self._data
        read = {atom[0] for rule in self.rules for atom in rule.body} - {RDF.type}
        read |= {name for axiom in self._axioms for name in axiom[::2] if name in self._kinds}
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
            elif p in (RDFS.label, RDFS.comment) and (s in self._classes or s in self._kinds) and not is_iri(o):
                yield s, p, literal(value_of(o), language_of(o))

    def _value(self, predicate: Term, value: Term) -> Term | None:
        """None if OWL 2 DL cannot say it. A property that nothing declares becomes an annotation."""
        if predicate == RDF.type:
            return value if value in self._classes else None
        if predicate == OWL.differentFrom and is_iri(value):
            self._individuals[value] = None
            return value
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


def _read(state: State) -> tuple[list[Triple], set[Triple]]:
    """The default graph without the core ontology, and the triples of it that are only inferred."""

    def triples_of(chosen: list[Term]) -> dict[Triple, None]:
        stored = (t for prefix in (graphs.SHARED, graphs.ITEMS) for t in graphs.graph_triples(state, chosen, prefix))
        return dict.fromkeys(triple for triple in stored if triple not in hidden)

    hidden = graphs.retractions(state)
    in_order = graphs.public_graphs(state, "bundled", "enricher", "source") + graphs.public_graphs(state, "edits")
    stated = triples_of([graph for graph in in_order if graph not in (_CORE, _INFERRED)])
    inferred = triples_of([_INFERRED])
    # Another library's note, in a source, must not be taken for this document's.
    triples = [triple for triple in stated | inferred if triple[1] != LG.exportBaseline]
    return list(_with_weighted_rules_folded(triples)), inferred.keys() - stated.keys()


def _with_weighted_rules_folded(triples: list[Triple]) -> Iterator[Triple]:
    """A weighted rule is no SWRL. Its weights annotate its label, and what it suggests is a fact, if it is enabled."""
    weighted = {s for s, p, o in triples if p == RDF.type and o == LG.WeightedRule}
    label_of = {s: o for s, p, o in triples if p == LG.concludes and s in weighted}
    muted = {label_of.get(triple[0]) for triple in triples if switches_off(triple)}
    for s, p, o in triples:
        if s not in weighted and (p != LG.suggested or o not in muted):
            yield s, p, o
        elif p == LG.weights and s in label_of and label_of[s] not in muted:
            yield label_of[s], p, o


def _premises(part: Part, inferred: set[Triple]) -> Iterator[Triple]:
    """What is stated, and what another reasoner could not infer: it reads no texts, and no rules outside the part."""
    for triple in part.triples:
        _, p, o = triple
        if triple not in inferred or p == LG.hasTerm or (p == LG.isClassified and not part.decides(o)):
            yield triple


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
