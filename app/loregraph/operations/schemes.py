"""Describes the concept schemes."""

from collections import Counter
from urllib.parse import unquote

from loregraph.edition import Edition
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.enrichers.view import LibraryView
from loregraph.results import Named
from loregraph.results.evaluation import SchemeDetails
from loregraph.store.terms import GENID, SKOS, Term, digest, local_name, slug, value_of


def list_schemes(edition: Edition) -> list[SchemeDetails]:
    """Trained ones first, and among those, people's vocabularies before the learned taxonomy."""
    return list(edition.once("scheme details", lambda: _describe(edition)))


def named(edition: Edition, thing: Term) -> Named:
    return Named(value_of(thing), edition.classifier.labels.name(thing, edition.classifier.language))


def _describe(edition: Edition) -> list[SchemeDetails]:
    classifier, modified = edition.classifier, edition.state.log()[0].time
    members: dict[Term, list[Term]] = {}
    for label, schemes in classifier.labels.schemes.items():
        for scheme in schemes:
            members.setdefault(scheme, []).append(label)
    notations = {s: value_of(o) for s, p, o in LibraryView(edition.state).knowledge() if p == SKOS.notation}
    ids, trained = _ids({scheme: named(edition, scheme).label for scheme in members}), classifier.trained_schemes
    return [
        SchemeDetails(
            value_of(scheme),
            ids[scheme],
            named(edition, scheme).label,
            len(members[scheme]),
            classifier.language,
            _languages([classifier.labels.names.get(label, {}) for label in members[scheme]], classifier.language),
            scheme in trained,
            modified,
            {value_of(label): notations[label] for label in members[scheme] if label in notations},
        )
        for scheme in sorted(members, key=lambda scheme: (scheme not in trained, scheme == LEARNED, ids[scheme]))
    ]


def _ids(names: dict[Term, str]) -> dict[Term, str]:
    """From the IRI where it is readable, so that renaming a scheme breaks no client."""
    plain = {at: slug(name if GENID.holds(at) else unquote(local_name(at))) or "scheme" for at, name in names.items()}
    uses = Counter(plain.values())
    return {scheme: name if uses[name] == 1 else f"{name}-{digest(scheme)[:6]}" for scheme, name in plain.items()}


def _languages(names: list[dict[str, str]], usual: str) -> list[str]:
    """A name with no language counts as in the texts' own."""
    counts = Counter(language or usual for by_language in names for language in by_language)
    return sorted(counts, key=lambda language: (language != usual, -counts[language], language)) or [usual]
