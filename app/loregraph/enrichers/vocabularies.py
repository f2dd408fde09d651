"""Users' concept schemes and their items' tags, as the learners need them."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from scipy.sparse import csr_array

from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.ingest.minting import SUBJECTS
from loregraph.reasoning.labels import Labels
from loregraph.store.items import Item
from loregraph.store.terms import (
    LEARNED_LABEL_PREFIXES,
    LG,
    OWL,
    RDF,
    SKOS,
    SKOSXL,
    Term,
    Triple,
    is_iri,
    language_of,
    literal,
    value_of,
)
from loregraph.text import languages
from loregraph.text.matrices import ones_at
from loregraph.text.names import Name

_NAMING = (SKOS.prefLabel, SKOS.altLabel, SKOS.hiddenLabel)
_NO_CONCEPTS = {SKOS.Collection, SKOS.OrderedCollection, SKOSXL.Label}


@dataclass
class Vocabulary:
    scheme: Term
    title: str
    labels: list[Term]
    written: list[list[Term]]
    """Each label's names as literals, the preferred ones first."""
    links: list[csr_array]
    """To broader, narrower and related labels."""
    tags: csr_array
    """Items by labels."""
    refused: csr_array

    def names(self, spoken: list[str]) -> list[Name]:
        """In each language: those in it or in none; and for the first language, failing those, any.

        The vocabulary's own main languages count as spoken, since texts to classify may come in them.
        """
        tags = Counter(languages.primary(language_of(name)) for literals in self.written for name in literals)
        own_languages = (code for code, _ in tags.most_common(3) if languages.function_words(code))
        spoken = list(dict.fromkeys([*spoken, *own_languages]))
        found = []
        for label, literals in enumerate(self.written):
            codes = [languages.primary(language_of(name)) for name in literals]
            for language in spoken:
                own = [name for name, code in zip(literals, codes, strict=True) if code in (language, "")]
                found += [
                    Name(label, value_of(name), language) for name in own or (literals if language == spoken[0] else ())
                ]
        return found


def read_vocabularies(
    knowledge: list[Triple], hierarchy: Labels, items: list[Item], retracted: set[Triple]
) -> tuple[list[Vocabulary], list[Triple]]:
    """Also the triples that put subjects which are in no scheme into the scheme "Subjects"."""
    written: dict[Term, list[Term]] = defaultdict(list)
    related: dict[Term, set[Term]] = defaultdict(set)
    naming, relating = {*_NAMING}, SKOS.related
    statements = [triple for triple in knowledge if triple[1] in naming or triple[1] == relating]
    for s, p, o in sorted(statements, key=lambda triple: triple[1] != SKOS.prefLabel):
        if p == relating:
            related[s].add(o)
            related[o].add(s)
        elif not is_iri(o) and o not in written[s]:
            written[s].append(o)
    given = dict.fromkeys(subject for item in items for subject in item.subjects)
    unfit = _not_for_tagging(knowledge) - given.keys()
    members: dict[Term, list[Term]] = defaultdict(list)
    for label, schemes in hierarchy.schemes.items():
        for scheme in () if label in unfit else schemes:
            members[scheme].append(label)
    members.pop(LEARNED, None)

    loose = [s for s in given if s not in hierarchy.schemes and not s.startswith(LEARNED_LABEL_PREFIXES)]
    members[SUBJECTS] += loose
    subjects = [item.subjects for item in items]
    rejected: dict[Term, list[Term]] = defaultdict(list)
    for item, predicate, label in retracted:
        if predicate == LG.isClassified:
            rejected[item].append(label)

    vocabularies = []
    for scheme, labels in sorted((scheme, sorted(labels)) for scheme, labels in members.items() if labels):
        number = {label: at for at, label in enumerate(labels)}

        def matrix(rows: list[list[Term]], number: dict[Term, int] = number) -> csr_array:
            return ones_at([sorted({number[x] for x in row if x in number}) for row in rows], len(number))

        broader = matrix([hierarchy.parents.get(label, []) for label in labels])
        links = [broader, broader.T.tocsr(), matrix([list(related.get(label, ())) for label in labels])]
        title = "Subjects" if scheme == SUBJECTS else hierarchy.name(scheme)
        refused = matrix([rejected.get(item.iri, []) for item in items])
        names = [written.get(label) or _other_names(label, hierarchy) for label in labels]
        vocabularies.append(Vocabulary(scheme, title, labels, names, links, matrix(subjects), refused))
    return vocabularies, _adopted(loose)


def _not_for_tagging(knowledge: list[Triple]) -> set[Term]:
    """Deprecated concepts, and the other things that vocabularies put in their schemes."""
    is_a, deprecated = RDF.type, OWL.deprecated
    return {
        s
        for s, p, o in knowledge
        if (p == is_a and o in _NO_CONCEPTS) or (p == deprecated and value_of(o).lower() in ("true", "1"))
    }


def _other_names(label: Term, hierarchy: Labels) -> list[Term]:
    return [literal(name, language) for language, name in hierarchy.names.get(label, {}).items()]


def _adopted(loose: list[Term]) -> list[Triple]:
    scheme = [(SUBJECTS, RDF.type, SKOS.ConceptScheme), (SUBJECTS, SKOS.prefLabel, literal("Subjects"))]
    marks = ((RDF.type, LG.Label), (RDF.type, LG.Term), (SKOS.inScheme, SUBJECTS))
    return [*scheme, *((label, *mark) for label in loose for mark in marks)] if loose else []
