import shutil

import pytest
from hypothesis import settings

from loregraph import Library
from support import EXAMPLES

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def example_library(tmp_path_factory):
    """The bundled example, built. Tests must not change it."""
    library = Library(tmp_path_factory.mktemp("example") / "library")
    library.build(EXAMPLES / "repository")
    return library


@pytest.fixture
def example_copy(example_library, tmp_path):
    """A copy that a test may change."""
    return Library(shutil.copytree(example_library.path, tmp_path / "copy", ignore=shutil.ignore_patterns("cache")))
