"""A library's loregraph.toml: one table for each enricher, and `[query]`."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from loregraph.errors import UsageError

FILE_NAME = "loregraph.toml"


class Settings(BaseModel):
    """Base of every table. A misspelt key is an error, not a silent default."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class QuerySettings(Settings):
    timeout: float = Field(30, gt=0)
    memory_mb: int = Field(2048, ge=256)
    workers: int = Field(4, ge=1)


Table = TypeVar("Table", bound=Settings)


class SettingsFile:
    def __init__(self, library: Path) -> None:
        self.path = library / FILE_NAME
        self.tables: dict[str, Any] = {}
        try:
            if self.path.is_file():
                self.tables = tomllib.loads(self.path.read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise UsageError(f"Cannot read {self.path}: {error}.") from None

    def table(self, name: str, table_type: type[Table]) -> Table:
        try:
            return table_type.model_validate(self.tables.get(name, {}))
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, (name, *first["loc"])))
            known = ", ".join(table_type.model_fields) or "none"
            cause = f"no such setting (there are: {known})" if first["type"] == "extra_forbidden" else first["msg"]
            raise UsageError(f"{self.path}: {key}: {cause}.") from None
