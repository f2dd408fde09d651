import shutil

import pytest

from loregraph import Library
from store.small_library import lessons
from support import write_jsonl


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture(scope="session")
def _built_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    Library(folder / "library").build(write_jsonl(folder / "lessons.jsonl", lessons("sky") + lessons("kitchen")))
    return folder / "library"


@pytest.fixture
def built(_built_once, tmp_path):
    """A library that has learned from sixteen lessons, in the source lessons.jsonl."""
    return Library(shutil.copytree(_built_once, tmp_path / "built"))
