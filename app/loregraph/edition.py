"""All reading of one commit. What is costly to open is opened once, when first needed."""

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from loregraph.errors import NotFoundError, UsageError
from loregraph.results import ItemDetails, Tree
from loregraph.settings import QuerySettings, SettingsFile
from loregraph.store.database import State
from loregraph.store.graphs import items_in
from loregraph.store.queries import named_queries
from loregraph.store.snapshots import Snapshot, Snapshots
from loregraph.store.sparql import Workers
from loregraph.store.terms import LEARNED_LABEL_PREFIXES, LG, PREFIXES, Term, Triple, iri, local_name, value_of

if TYPE_CHECKING:
    from loregraph.enrichers.explanations import Classifier

Value = TypeVar("Value")


class Edition:
    def __init__(self, folder: Path, state: State) -> None:
        self.folder, self.state = folder, state
        self._opened: dict[str, Any] = {}
        self._locks: dict[str, threading.Lock] = {}

    def once(self, name: str, open_it: Callable[[], Value]) -> Value:
        """Keeps a value for as long as this commit is the newest."""
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._opened:
                self._opened[name] = open_it()
        value: Value = self._opened[name]
        return value

    def close(self) -> None:
        if workers := self._opened.get("workers"):
            workers.kill()

    @property
    def snapshot(self) -> Snapshot:
        return self.once("snapshot", lambda: Snapshots(self.folder).open(self.state))

    @property
    def workers(self) -> Workers:
        return self.once(
            "workers", lambda: Workers(self.snapshot, SettingsFile(self.folder).table("query", QuerySettings))
        )

    @property
    def classifier(self) -> "Classifier":
        def load() -> "Classifier":
            from loregraph.enrichers.explanations import Classifier
            from loregraph.enrichers.registry import configured
            from loregraph.enrichers.view import LibraryView

            return Classifier(LibraryView(self.state), configured(SettingsFile(self.folder)))

        return self.once("classifier", load)

    def solutions(self, name: str, parameters: Mapping[str, object]) -> list[dict[str, Any]]:
        """Of a bundled query, which is trusted and so needs no worker."""
        found: Any = self.snapshot.store.query(named_queries()[name].bound(parameters), prefixes=PREFIXES)
        names = [variable.value for variable in found.variables]
        return [{n: term for n, term in zip(names, row, strict=True) if term is not None} for row in found]

    @property
    def tree(self) -> Tree:
        def build() -> Tree:
            from loregraph.reasoning.tree import build_tree

            counts = {row["label"].value: int(row["items"].value) for row in self.solutions("library/item-counts", {})}
            return build_tree(self.classifier.labels, counts, self.classifier.language)

        return self.once("tree", build)

    def item(self, id_or_iri: str) -> ItemDetails:
        from loregraph.enrichers.explanations import Selection
        from loregraph.store.items import read_items

        triples = self.stated(self.find_item(id_or_iri))
        (item,) = read_items(triples)
        (classified,) = self.classifier.classify(triples, Selection(abstain=False))
        return ItemDetails(value_of(item.iri), item.id, item.title, item.body, item.language, classified.labels)

    def stated(self, item: Term) -> list[Triple]:
        rows = self.solutions("library/stated", {"item": value_of(item)})
        return [(item, str(row["property"]), str(row["value"])) for row in rows]

    def find_item(self, id_or_iri: str) -> Term:
        with suppress(ValueError):
            if items_in(self.stated(iri(id_or_iri))):
                return iri(id_or_iri)
        found = [str(row["item"]) for row in self.solutions("library/find-item", {"id": id_or_iri})]
        if not found:
            raise NotFoundError(f"There is no item “{id_or_iri}”.")
        if len(found) > 1:
            raise UsageError(f"Several items have the id “{id_or_iri}”. Choose one: {', '.join(map(value_of, found))}")
        return found[0]

    def find_label(self, name_or_iri: str, scheme: Term | None = None) -> Term:
        labels = self.classifier.labels
        if scheme:
            return self._find("label", name_or_iri, [at for at, own in labels.schemes.items() if scheme in own])
        heads = (atom for rule in self.classifier.model.label_rules for atom in rule.head)
        concluded = (atom[2] for atom in heads if atom[0] == LG.isClassified)
        every_label = self.once("labels", lambda: list(dict.fromkeys([*labels.schemes, *concluded])))
        return self._find("label", name_or_iri, every_label)

    def find_scheme(self, name_or_iri: str) -> Term:
        def every_scheme() -> list[Term]:
            return sorted({scheme for schemes in self.classifier.labels.schemes.values() for scheme in schemes})

        return self._find("scheme", name_or_iri, self.once("schemes", every_scheme))

    def _find(self, kind: str, wanted: str, among: list[Term]) -> Term:
        """By IRI, by name in any language, or by the last part of the IRI."""
        names, folded = self.classifier.labels.names, wanted.casefold()
        found = (
            [thing for thing in among if thing == f"<{wanted}>"]
            or [thing for thing in among if folded in map(str.casefold, names.get(thing, {}).values())]
            or [thing for thing in among if folded == local_name(thing).casefold()]
        )
        # The learned taxonomy has many of the names that a user's vocabulary has.
        found = [thing for thing in found if not thing.startswith(LEARNED_LABEL_PREFIXES)] or found
        # A topic and a concept may differ in their capitals alone.
        found = [thing for thing in found if wanted in names.get(thing, {}).values()] or found
        if len(found) > 1:
            raise UsageError(f"Several {kind}s are called “{wanted}”. Choose one: {', '.join(map(value_of, found))}")
        if not found:
            known = f" There are: {', '.join(map(local_name, among)) or 'none'}." if kind == "scheme" else ""
            raise NotFoundError(f"There is no {kind} “{wanted}”.{known}")
        return found[0]
