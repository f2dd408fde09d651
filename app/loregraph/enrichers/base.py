"""What an enricher is, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from loregraph.settings import Settings
from loregraph.store.items import Item
from loregraph.store.terms import Triple

Model = TypeVar("Model")
Options = TypeVar("Options", bound=Settings)
Value = TypeVar("Value")


class Batch:
    """Items to describe, stored or not."""

    def __init__(self, items: list[Item], model: Callable[[str], Any], facts: list[Triple]) -> None:
        self.items = items
        self.model = model
        """The model of the enricher with a name, or None."""
        self.facts = facts
        """What is known of the items. When `apply` is called, that includes what earlier enrichers said."""
        self._shared: dict[str, Any] = {}

    def shared(self, name: str, compute: Callable[[], Value]) -> Value:
        """Work that several enrichers need, such as the analysis of the texts, is done once."""
        if name not in self._shared:
            self._shared[name] = compute()
        value: Value = self._shared[name]
        return value


class View(Protocol):
    """The public part of the library, read-only, with people's edits and retractions applied."""

    def everything(self) -> Batch:
        """All items."""

    def knowledge(self) -> list[Triple]:
        """The triples that are not about items: vocabularies, rules, and what earlier enrichers learned."""

    def model(self, enricher: str) -> Any: ...

    def retracted(self) -> set[Triple]: ...

    def edited(self) -> list[Triple]:
        """What people inserted."""

    def learned(self, enricher: str) -> list[Triple]:
        """The triples that came with its model, retracted ones too."""

    def said(self, enricher: str) -> list[Triple]:
        """What its `apply` said of the stored items."""

    def model_before(self, enricher: str) -> Any:
        """Its model as it was before this change revised it."""


@dataclass
class Fitted(Generic[Model]):
    model: Model
    triples: Iterable[Triple] = ()
    """What was learned, as RDF."""
    notes: list[str] = field(default_factory=list)
    """For the user: what could not be learned, and why."""


@dataclass
class Earlier(Generic[Model]):
    """A model that has been replaced, and what it said of a batch."""

    model: Model
    said: list[Triple]


class Enricher(ABC, Generic[Options, Model]):
    name: ClassVar[str]
    version: ClassVar[int] = 1
    """Raise it when the same input would give another result. Libraries then count the enricher as out of date."""
    requires: ClassVar[tuple[str, ...]] = ()
    after: ClassVar[tuple[str, ...]] = ()
    """Enrichers that go first if they run at all."""
    by_default: ClassVar[bool] = False
    follows_knowledge: ClassVar[bool] = False
    """Whether `fit` reads only `View.knowledge`, and is cheap enough to run again whenever that changes."""
    reads_only_texts: ClassVar[bool] = False
    """Whether `apply` ignores items' tags and labels, and so need not run again when only those change."""
    runs_last: ClassVar[bool] = False
    """Whether it runs after all others, so that nothing is learned or concluded from what it says."""
    outlasts_removal: ClassVar[bool] = False
    """Whether `fit` may have its previous model after a source is removed. It must keep none of that source's words."""
    revises: ClassVar[bool] = False
    """Whether it has `revise`. If not, it is fitted again when people's edits change a model that it learned from."""
    settings_type: type[Options]
    model_type: type[Model]
    """A dataclass of arrays, CSR matrices and JSON values. Give `compare=False` to fields that `apply` never reads."""

    def __init__(self, settings: Options) -> None:
        self.settings = settings

    @abstractmethod
    def fit(self, view: View, previous: Model | None) -> Fitted[Model]:
        """Learn from the whole library."""

    @abstractmethod
    def apply(self, model: Model, batch: Batch) -> Iterable[Triple]:
        """Describe each item of the batch, with the item as the subject."""

    def revise(self, view: View, model: Model) -> Fitted[Model] | None:
        """Bring the model and its triples into line with people's edits, without learning anew. None if they are."""
        return None

    def reapply(self, model: Model, batch: Batch, earlier: Earlier[Model]) -> Iterable[Triple]:
        """As `apply`, when only edits have changed the model and the items are as they were. It may take shortcuts."""
        return self.apply(model, batch)

    def relates_items(self, model: Model) -> bool:
        """Whether what `apply` says of one item can depend on another, so that it must see them all."""
        return False


AnyEnricher = Enricher[Any, Any]
