"""Finds the schema.org works in RDF that are items, and gives them the values that other formats' items have."""

from collections import defaultdict

from loregraph.ingest.dates import DATE_PROPERTIES, date_literal, iso_date
from loregraph.ingest.languages import language_tag
from loregraph.ingest.minting import licence_term
from loregraph.store.terms import GENID, LG, RDF, SCHEMA, SKOS, Term, Triple, is_iri, literal, value_of

_WORKS = """
    LearningResource CreativeWork Article ScholarlyArticle TechArticle NewsArticle BlogPosting Report Thesis Book
    Chapter Course Quiz HowTo WebPage Dataset DigitalDocument PresentationDigitalDocument VideoObject AudioObject
    TextDigitalDocument Guide Syllabus PodcastEpisode TrainingMaterial
"""
_ITEM_TYPES = {
    LG.Item,
    *(SCHEMA[name] for name in _WORKS.split()),
    *(f"<{scheme}://bioschemas.org/TrainingMaterial>" for scheme in ("http", "https")),
    "<http://purl.org/dcx/lrmi-terms/LearningResource>",
}
_STAND_INS = {SCHEMA.headline: SCHEMA.name, SCHEMA.articleBody: SCHEMA.text, SCHEMA.abstract: SCHEMA.description}
_CONTENT = {SCHEMA.name, SCHEMA.text, SCHEMA.description, *_STAND_INS}
_SUBSTANCE = {SCHEMA.text, SCHEMA.description, SCHEMA.articleBody, SCHEMA.abstract, SCHEMA.about}
_ACCESSORIES = {SCHEMA[name] for name in ("encoding", "associatedMedia", "caption", "trailer", "image", "license")}
_PEOPLE = {SCHEMA.author: SCHEMA.author, SCHEMA.creator: SCHEMA.author, SCHEMA.publisher: SCHEMA.publisher}


def item_marks(triples: list[Triple], is_record: bool) -> list[Triple]:
    with_content = {s for s, p, o in triples if p in _CONTENT and not is_iri(o) and value_of(o).strip()}
    identified = {s for s, p, o in triples if p == SCHEMA.identifier and not is_iri(o)}
    typed = [(s, o) for s, p, o in triples if p == RDF.type]
    # The courses of a package that Loregraph exported are its structure, as they were before the export.
    packages = {s for s, type_ in typed if type_ == LG.Package}
    structure = {o for s, p, o in triples if p == SCHEMA.hasPart and s in packages} | packages
    declared = {s for s, type_ in typed if type_ == LG.Item}
    works = dict.fromkeys(s for s, type_ in typed if type_ in _ITEM_TYPES and s in with_content)
    if is_record:
        structure |= _only_referred_to(triples, set(works))
    marks: list[Triple] = []
    for work in works:
        if work in declared or work not in structure:
            marks.append((work, RDF.type, LG.Item))
            if work not in identified:
                marks.append((work, SCHEMA.identifier, literal(value_of(work))))
    return marks


def _only_referred_to(triples: list[Triple], works: set[Term]) -> set[Term]:
    """Other works' files and licences, and the parts and sources of which little more than a name is given."""
    links = [(s, p, o) for s, p, o in triples if s in works and o in works and s != o]
    slight = {o for _, _, o in links} - {s for s, p, _ in triples if p in _SUBSTANCE}
    targets: dict[Term, list[Term]] = defaultdict(list)
    for work, _, target in links:
        targets[work] += [target] if target in slight else []
    # Followed from the works that stand by themselves, so that two which only name each other both stay.
    referred: set[Term] = set()
    level = works - slight
    while level := {target for work in level for target in targets[work]} - referred:
        referred |= level
    return referred | {o for _, p, o in links if p in _ACCESSORIES}


def described_as_items(triples: list[Triple], items: set[Term], is_record: bool) -> list[Triple]:
    """With dates and licences normalised, and with plain values for what is given as an object with a name."""
    if not items:
        return triples
    said: dict[tuple[Term, Term], list[Term]] = defaultdict(list)
    for s, p, o in triples:
        said[s, p].append(o)

    def texts(node: Term, *predicates: Term) -> list[Term]:
        return [o for p in predicates for o in said.get((node, p), ()) if not is_iri(o)]

    result: list[Triple] = []
    for s, p, o in triples:
        if s not in items:
            pass
        elif p in DATE_PROPERTIES and iso_date(value_of(o)):
            o = date_literal(value_of(o))
        elif p == SCHEMA.license:
            stated = next(iter(said.get((o, SCHEMA.url)) or texts(o, SCHEMA.name)), o) if GENID.holds(o) else o
            o = licence_term(value_of(stated))
        elif p == SCHEMA.inLanguage and is_iri(o):
            names = texts(o, SCHEMA.alternateName, SCHEMA.name)
            o = next((name for name in names if language_tag(value_of(name))), o)
        elif p == SCHEMA.about and (names := texts(o, SCHEMA.name)) and not texts(o, SKOS.prefLabel):
            if is_record and GENID.holds(o):
                address = next(iter(said.get((o, SCHEMA.url), ())), o)
                o = address if is_iri(address) and address != o else names[0]
            result += [(o, SKOS.prefLabel, name) for name in names if is_iri(o)]
        elif p in _PEOPLE and is_iri(o):
            result += [(s, _PEOPLE[p], name) for name in texts(o, SCHEMA.name)]
        elif p in _STAND_INS and not is_iri(o) and not texts(s, _STAND_INS[p]):
            result.append((s, _STAND_INS[p], o))
        result.append((s, p, o))
    return result
