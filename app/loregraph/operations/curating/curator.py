"""`Library.curate`: finds the labels that a person names, and has their scheme's editor plan one commit."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from loregraph.edition import Edition
from loregraph.enrichers.taxonomy_triples import SCHEME as LEARNED
from loregraph.errors import NotFoundError, UsageError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.edits import Edit
from loregraph.operations.curating.editor import Editor
from loregraph.operations.curating.learned import LearnedEditor
from loregraph.operations.curating.standing import Standing
from loregraph.operations.curating.vocabulary import VocabularyEditor
from loregraph.operations.lookups import find_label
from loregraph.results import Named
from loregraph.results.curation import Curation, Decision
from loregraph.store.terms import Term, value_of
from loregraph.writer import Writer

_LONGEST_NAME = 200


class Curator:
    """A label is given by its name or IRI. `scheme` says which is meant where several schemes have that name."""

    def __init__(self, read: Callable[[], Edition], writer: Callable[[], Writer]) -> None:
        self._read, self._writer = read, writer

    def rename(self, label: str, name: str, *, language: str | None = None, scheme: str | None = None) -> Curation:
        """A concept's old name stays as a synonym."""
        return self._commit([label], scheme, lambda editor, at: editor.rename(at[0], _name(name), language))

    def move(self, label: str, under: str | None, *, kind_of: bool = False, scheme: str | None = None) -> Curation:
        """Give a label one parent in place of those it has, or with None, put it at the top."""
        named = [label] if under is None else [label, under]
        return self._commit(named, scheme, lambda editor, at: editor.move(at[0], dict.fromkeys(at[1:], kind_of)))

    def merge(self, label: str, into: str, *, scheme: str | None = None) -> Curation:
        """The other label gets its names, narrower labels, items and rules."""
        return self._commit([label, into], scheme, lambda editor, at: editor.merge(*at))

    def split(
        self, label: str, *names: str, parts: int | None = None, keep: bool = False, scheme: str | None = None
    ) -> Curation:
        """Make concepts of a concept's synonyms, or divide a topic among new ones.

        Of a topic's `parts`, those beyond `names` are named by their terms. `keep` leaves the topic above them.
        """
        return self._commit([label], scheme, lambda editor, at: editor.split(at[0], [*map(_name, names)], parts, keep))

    def add(
        self,
        name: str,
        under: str | None = None,
        *,
        topic: bool = False,
        kind_of: bool = False,
        synonyms: Sequence[str] = (),
        scheme: str | None = None,
    ) -> Curation:
        """Add a label to its parent's scheme; with no parent, to `scheme` or else the learned taxonomy."""
        others = [*map(_name, [synonyms] if isinstance(synonyms, str) else synonyms)]
        return self._commit(
            [] if under is None else [under],
            scheme,
            lambda editor, at: editor.add(_name(name), dict.fromkeys(at, kind_of), topic, others),
        )

    def ban(self, label: str, *, branch: bool = False, scheme: str | None = None) -> Curation:
        """Take a label away for good. Its narrower labels move up, or with `branch`, go with it."""
        return self._commit([label], scheme, lambda editor, at: editor.ban(at[0], branch))

    def unban(self, label: str, *, scheme: str | None = None) -> Curation:
        def plan(edition: Edition) -> tuple[Editor, str]:
            standing = Standing(edition)
            banned = standing.find_banned(label, edition.find_scheme(scheme) if scheme else None)
            editor = _editor(edition, standing.scheme_of(banned))
            return editor, editor.unban(banned)

        return self._run(plan)

    def _commit(self, names: list[str], scheme: str | None, act: Callable[[Editor, list[Term]], str]) -> Curation:
        def plan(edition: Edition) -> tuple[Editor, str]:
            found, labels = _find(edition, names, scheme)
            editor = _editor(edition, found)
            return editor, act(editor, labels)

        return self._run(plan)

    def _run(self, plan: Callable[[Edition], tuple[Editor, str]]) -> Curation:
        planned: list[tuple[Editor, str]] = []

        def edit(edition: Edition) -> tuple[Edit, str]:
            planned.append(plan(edition))
            editor, words = planned[0]
            return editor.finish(), f"curate: {words}"

        seen = self._read()
        effect = self._writer().edit_as_planned(edit, seen)
        editor, words = planned[0]
        return Curation(
            words,
            [Named(value_of(label), editor.name(label)) for label in editor.results],
            effect.changed,
            len({item for item, _, _ in effect.gained}),
            len({item for item, _, _ in effect.lost}),
            editor.notes + effect.report.notes,
        )

    def list(self) -> Sequence[Decision]:
        """The decisions that stand, those made with SPARQL or Protégé too."""
        return Standing(self._read()).decisions()


def _editor(edition: Edition, scheme: Term) -> Editor:
    return LearnedEditor(edition) if scheme == LEARNED else VocabularyEditor(edition, scheme)


def _name(written: str) -> str:
    if len(written) > _LONGEST_NAME:
        raise UsageError(f"A name has at most {_LONGEST_NAME} characters, and this has {len(written):,}.")
    if not any(map(str.isalnum, name := one_line(written))):
        raise UsageError(f"The name “{name}” has no letters or digits.")
    return name


def _find(edition: Edition, names: list[str], scheme: str | None) -> tuple[Term, list[Term]]:
    """A scheme that has all the labels, and the labels."""
    if scheme is not None or not names:
        within = LEARNED if scheme is None else edition.find_scheme(scheme)
        return within, [_find_one(edition, name, within) for name in names]
    labels = edition.classifier.labels
    schemes = [labels.schemes.get(_find_one(edition, name, None), []) for name in names]
    for within in dict.fromkeys(scheme for own in schemes for scheme in own):
        with suppress(NotFoundError):
            return within, [edition.find_label(name, within) for name in names]
    places = (f"“{labels.name(own[0])}”" if own else "no scheme" for own in schemes)
    where = " and ".join(f"“{name}” is in {place}" for name, place in zip(names, places, strict=True))
    raise UsageError(f"Labels are curated within one scheme, but {where}.")


def _find_one(edition: Edition, name: str, within: Term | None) -> Term:
    try:
        return find_label(edition, one_line(name), within)
    except NotFoundError as error:
        raise NotFoundError(Standing(edition).fate_of(name) or str(error)) from None
