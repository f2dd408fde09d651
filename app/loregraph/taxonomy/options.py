"""What a user can set about the learned taxonomy."""

from typing import Literal

from pydantic import Field

from loregraph.settings import Settings

Source = Literal["head noun", "WordNet", "pattern", "subsumption", "inclusion", "cluster"]


class TaxonomySettings(Settings):
    most_top_topics: int = Field(25, ge=2)
    depth: int = Field(3, ge=1)
    items_per_topic: int | None = Field(None, ge=2)
    most_concepts: int | None = Field(None, ge=0)
    most_children: int = Field(50, ge=10)
    subsumption: float = Field(0.8, gt=0, le=1)
    evidence: list[Source] = ["head noun", "WordNet", "pattern", "inclusion", "cluster"]  # noqa: RUF012
    learn_metric: bool = True
