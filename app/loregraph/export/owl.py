"""One self-contained OWL 2 DL file for Protégé: the ontology, taxonomies, a class tree, the rules and the items."""

import io
import re
from collections.abc import Iterator

from loregraph.export.rdf import with_blank_nodes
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
    literal,
    local_name,
    to_ntriples,
    value_of,
)

ONTOLOGY = ID.library
_CORE = graphs.graph_iri("bundled", "ontology")
_PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)
_INDIVIDUALS = {LG.Item, LG.Term, LG.Label, LG.Synset, LG.Package, LG.Module, SCHEMA.Course}
_INDIVIDUALS |= {SKOS.Concept, SKOS.ConceptScheme}
# The full text would swamp Protégé; the rule that fired is not an individual in OWL.
_LEFT_OUT = {SCHEMA.text, LG.firedRule}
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
    def __init__(self, core: list[Triple], data: list[Triple]) -> None:
        self._core, self._data = core, data
        self._labels = Labels.read(data)
        self._kinds = {s: o for s, p, o in data + core if p == RDF.type and o in _PROPERTY_KINDS}
        self._classes = {s for s, p, o in core if p == RDF.type and o == OWL.Class}
        self._individuals: dict[Term, None] = {}

    def triples(self) -> Iterator[Triple]:
        yield ONTOLOGY, RDF.type, OWL.Ontology
        yield ONTOLOGY, RDFS.label, literal("A Loregraph library", "en")
        core_header = {s for s, _, o in self._core if o == OWL.Ontology}
        yield from (triple for triple in self._core if triple[0] not in core_header)
        rules = read_rules(self._data)[0]
        yield from self._rules(rules)
        yield from self._facts({atom[0] for rule in rules for atom in rule.body})
        yield from self._class_tree()
        yield from ((individual, RDF.type, OWL.NamedIndividual) for individual in self._individuals)
        yield from ((class_, RDF.type, OWL.Class) for class_ in sorted(self._classes))
        yield from ((property_, RDF.type, kind) for property_, kind in self._kinds.items())

    def _rules(self, rules: list[Rule]) -> Iterator[Triple]:
        for s, p, o in self._data:
            if (
                p not in self._kinds
                and not _is_reserved(p)
                and any(a[0] == p for r in rules if r.kind == LG.Rule for a in r.body)
            ):
                self._kinds[p] = OWL.ObjectProperty if is_iri(o) else OWL.DatatypeProperty
        data_properties = {property_ for property_, kind in self._kinds.items() if kind == OWL.DatatypeProperty}
        for rule in rules:
            for predicate, *arguments in (*rule.body, *rule.head):
                if predicate == RDF.type:
                    self._classes.add(arguments.pop())
                else:
                    self._kinds.setdefault(
                        predicate, OWL.DatatypeProperty if arguments[1][0] == '"' else OWL.ObjectProperty
                    )
                self._individuals |= dict.fromkeys(filter(is_iri, arguments))
            # OWL has no names for rules: Protégé shows the label and the comment.
            node = GENID[digest(rule.iri)]
            described = rule._replace(iri=node, comment=rule.comment or sentence(rule, self._labels))
            yield node, RDFS.label, literal(local_name(rule.iri))
            for s, p, o in rule_triples(described, data_properties):
                if p not in (LG.concludes, LG.usesTerm) and (s, o) != (node, rule.kind):
                    yield s, p, o

    def _facts(self, read_by_rules: set[Term]) -> Iterator[Triple]:
        """What is said of items, labels and whatever else rules can see. Properties that OWL does not know annotate."""
        subjects = {
            s
            for s, p, o in self._data
            if (o in _INDIVIDUALS or o in self._classes if p == RDF.type else p in read_by_rules)
        }
        rule_nodes = {s for s, p, o in self._data if o == SWRL.Imp}
        titled = {s for s, p, _ in self._data if p == RDFS.label}
        for s, p, o in self._data:
            if s not in subjects or s in rule_nodes or (p in _LEFT_OUT and p not in read_by_rules):
                continue
            self._individuals[s] = None
            if p == RDF.type:
                if o in self._classes:
                    yield s, p, o
                continue
            kind = OWL.AnnotationProperty if p in _BUILT_IN_ANNOTATIONS else None
            kind = kind or (None if _is_reserved(p) else self._kinds.setdefault(p, OWL.AnnotationProperty))
            if kind == OWL.ObjectProperty and is_iri(o):
                self._individuals[o] = None
                yield s, p, o
            elif kind == OWL.DatatypeProperty and not is_iri(o):
                yield s, p, _in_owl_datatypes(o)
            elif kind == OWL.AnnotationProperty and not GENID.holds(o):
                yield s, p, o if is_iri(o) else _in_owl_datatypes(o)
            # Protégé shows rdfs:label.
            if p in (SKOS.prefLabel, SCHEMA.name) and s not in titled and not is_iri(o):
                yield s, RDFS.label, o

    def _class_tree(self) -> Iterator[Triple]:
        """Labels and synsets are individuals, so their is-a links are mirrored by classes with IRIs of their own."""
        sense_of = {s: o for s, p, o in self._data if p == LG.sense}

        def class_of(thing: Term) -> Term:
            thing = sense_of.get(thing, thing)
            return ID[f"class/{local_name(thing)}-{digest(thing)[:6]}"]

        edges = [(s, o) for s, p, o in self._data if p in (LG.kindOf, LG.hypernym) and class_of(s) != class_of(o)]
        label_of_sense = {sense: label for label, sense in sense_of.items()}
        parents: dict[Term, list[Term]] = {}
        tree = Labels({}, parents, {}, [])
        for child, parent in edges:
            if class_of(child) not in tree.ancestors(class_of(parent)):
                parents.setdefault(class_of(child), []).append(class_of(parent))
                yield class_of(child), RDFS.subClassOf, class_of(parent)
        root = ID["class/concept"]
        for thing in dict.fromkeys(thing for edge in edges for thing in edge):
            shown = label_of_sense.get(sense_of.get(thing, thing), thing)
            self._classes |= {class_of(thing), root}
            yield root, RDFS.label, literal("hypernym tree", "en")
            yield class_of(thing), RDFS.label, literal(self._labels.name(shown))
            yield class_of(thing), RDFS.seeAlso, thing
            if class_of(thing) not in parents:
                yield class_of(thing), RDFS.subClassOf, root


_BUILT_IN_ANNOTATIONS = {RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy, OWL.deprecated}
_OWL_DATATYPES = {"integer", "decimal", "double", "float", "boolean", "dateTime", "anyURI", "int", "long"}


def _is_reserved(term: Term) -> bool:
    return any(namespace.holds(term) for namespace in (RDF, RDFS, OWL, SWRL))


def _in_owl_datatypes(value: Term) -> Term:
    """Reasoners refuse datatypes that OWL 2 lacks, such as xsd:date."""
    datatype = datatype_of(value)
    return literal(value_of(value)) if datatype and local_name(datatype) not in _OWL_DATATYPES else value


def _rdf_xml(triples: list[Triple]) -> bytes:
    import owlready2

    # An individual stays named even if it came in as a blank node, since rules reach only named ones.
    named = {s for s, _, o in triples if o == OWL.NamedIndividual}
    restored = (
        (old[0] if old[0] in named else new[0], old[1], old[2] if old[2] in named else new[2])
        for old, new in zip(triples, with_blank_nodes(triples), strict=True)
    )
    text = _NOT_IN_XML.sub(lambda escape: escape[1] or " ", to_ntriples(restored))
    world, document = owlready2.World(), io.BytesIO()
    ontology = world.get_ontology(value_of(ONTOLOGY))
    ontology.graph.parse(io.BytesIO(text.encode()), format="ntriples")
    ontology.save(document, format="rdfxml")
    world.close()
    return document.getvalue()
