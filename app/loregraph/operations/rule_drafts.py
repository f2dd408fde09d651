"""Makes a rule of what a person typed. Every name in it is looked up, so that no misspelling leaves it idle."""

from functools import cached_property

from loregraph.edition import Edition
from loregraph.enrichers.named_terms import phrase_iri
from loregraph.errors import NotFoundError, UsageError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.written_rules import as_written, spelling
from loregraph.operations.lookups import find_label, holds, subjects, suggestions
from loregraph.reasoning.builtins import BUILTINS
from loregraph.reasoning.rules import Atom, Rule, UnsupportedRuleError, check_rule, is_variable
from loregraph.reasoning.syntax import LABEL_PROPERTIES, abbreviate, bare_name, parse_draft
from loregraph.store.terms import (
    LG,
    OWL,
    PREFIXES,
    RDF,
    RDFS,
    SCHEMA,
    SKOS,
    SWRLB,
    Term,
    is_iri,
    literal,
    local_name,
    value_of,
)

_BETWEEN_LABELS = {SKOS.broader, SKOS.narrower, SKOS.related, LG.kindOf}
_PROPERTY_KINDS = (OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty, RDF.Property)
_ALWAYS_KNOWN = {"class": [OWL.Thing], "property": [OWL.differentFrom, OWL.sameAs, RDFS.label, RDF.type, *BUILTINS]}


class Draft:
    def __init__(self, edition: Edition, swrl: str) -> None:
        self._edition, self._labels = edition, edition.classifier.labels
        self.phrases: dict[Term, Term] = {}
        """The spelling of each term."""
        body, head = parse_draft(swrl)
        # A rule may bring a property or a class of the person's own into being, for other rules to read.
        self._coined = {name for name in map(_name_of, head) if is_iri(name) and not _is_standard(name)}
        rule = Rule(LG.Rule, tuple(map(self._atom, body)), tuple(map(self._atom, head)))
        try:
            check_rule(rule)
        except UnsupportedRuleError as error:
            raise UsageError(f"The rule cannot be run: {error}.") from None
        self.rule = as_written(rule)

    def _atom(self, atom: Atom) -> Atom:
        predicate, *arguments = atom
        if predicate == RDF.type and len(arguments) == 2 and not is_variable(arguments[1]):
            return predicate, self._thing(arguments[0]), self._entity("class", arguments[1])
        predicate = predicate if SWRLB.holds(predicate) else self._entity("property", predicate)
        if len(arguments) != 2 or SWRLB.holds(predicate):
            return predicate, *map(self._thing, arguments)
        subject = self._label(arguments[0]) if predicate in _BETWEEN_LABELS else self._thing(arguments[0])
        return predicate, subject, self._object(predicate, arguments[1])

    def _object(self, predicate: Term, value: Term) -> Term:
        if is_variable(value):
            return value
        if predicate == LG.hasTerm:
            return self._term(value)
        if predicate in LABEL_PROPERTIES or predicate in _BETWEEN_LABELS:
            label = self._label(value)
            if predicate == LG.inTopic and label not in self._labels.topics:
                raise UsageError(f"“{self._labels.name(label)}” is not a topic. Test for it with isClassified.")
            return label
        if predicate in (SKOS.inScheme, SKOS.topConceptOf):
            return self._edition.find_scheme(_text(value))
        if value[0] == '"' and holds(self._edition, predicate, RDF.type, OWL.ObjectProperty):
            return self._named(value_of(value))
        if value[0] != '"' and holds(self._edition, predicate, RDF.type, OWL.DatatypeProperty):
            raise UsageError(f'{abbreviate(predicate)} takes a value, such as "{_text(value)}" in double quotes.')
        return self._thing(value)

    def _label(self, label: Term) -> Term:
        return label if is_variable(label) else find_label(self._edition, _text(label))

    def _term(self, written: Term) -> Term:
        if is_iri(written):
            if not holds(self._edition, written, RDF.type, LG.Term):
                phrase = local_name(written).replace("-", " ")
                raise NotFoundError(f'There is no term {abbreviate(written)}. For a new one, quote it: "{phrase}".')
            self.phrases[written] = spelling(written, self._labels)
            return written
        phrase, language = one_line(_text(written)), self._edition.classifier.language
        if not any(map(str.isalnum, phrase)):
            raise UsageError(f"The term “{phrase}” has no words.")
        term = phrase_iri(phrase, language)
        self.phrases[term] = spelling(term, self._labels) if term in self._labels.names else literal(phrase, language)
        return term

    def _thing(self, argument: Term) -> Term:
        if (name := bare_name(argument)) is not None:
            return self._named(name)
        if is_iri(argument) and not (
            holds(self._edition, argument, None, None) or holds(self._edition, None, None, argument)
        ):
            raise NotFoundError(f"The library knows nothing of {abbreviate(argument)}.")
        return argument

    def _named(self, name: str) -> Term:
        """A label, an individual of an added OWL file, or an item."""
        individuals = subjects(self._edition, RDF.type, OWL.NamedIndividual)
        if found := self._one_called(name, individuals):
            return found
        try:
            return self._edition.find_item(name)
        except NotFoundError:
            return find_label(self._edition, name)

    def _entity(self, kind: str, written: Term) -> Term:
        known, name = self._known[kind], bare_name(written)
        if name is None:
            if written in known or written in self._coined or self._is_used(kind, written):
                return written
        else:
            own = (space[name] for space in (LG, SCHEMA, SKOS) if name.isalnum())
            found = next((term for term in own if term in known or self._is_used(kind, term)), None)
            if found := found or self._one_called(name, known):
                return found
        hint = suggestions(name or local_name(written), map(local_name, known))
        raise NotFoundError(f"There is no {kind} “{name or abbreviate(written)}”.{hint}")

    def _is_used(self, kind: str, name: Term) -> bool:
        return holds(self._edition, None, *((RDF.type, name) if kind == "class" else (name, None)))

    def _one_called(self, name: str, among: list[Term]) -> Term | None:
        found = sorted({thing for thing in among if name in (local_name(thing), self._labels.name(thing))})
        if len(found) > 1:
            raise UsageError(f"Several things are called “{name}”. Choose one: {', '.join(map(abbreviate, found))}")
        return found[0] if found else None

    @cached_property
    def _known(self) -> dict[str, list[Term]]:
        """What is declared, or is concluded by some rule."""
        known = {kind: list(names) for kind, names in _ALWAYS_KNOWN.items()}
        for kind, types in (("class", (OWL.Class, RDFS.Class)), ("property", _PROPERTY_KINDS)):
            known[kind] += [name for type_ in types for name in subjects(self._edition, RDF.type, type_)]
        heads = {(atom[0], _name_of(atom)) for rule in self._edition.classifier.model.rules for atom in rule.head}
        for predicate, name in heads:
            known["class" if predicate == RDF.type else "property"].append(name)
        return known


def _name_of(atom: Atom) -> Term:
    """Its class or its property."""
    return atom[-1] if atom[0] == RDF.type else atom[0]


def _is_standard(name: Term) -> bool:
    return name.startswith(tuple(PREFIXES.values()), 1)


def _text(argument: Term) -> str:
    return bare_name(argument) or value_of(argument)
