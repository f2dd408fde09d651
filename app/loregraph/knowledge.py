"""Finds the data that ships with Loregraph: ontology, rules, loaders, queries and examples."""

from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def knowledge_path(relative: str) -> Path:
    return Path(str(files("loregraph_knowledge").joinpath(relative)))
