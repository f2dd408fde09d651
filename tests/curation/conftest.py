import pytest

from curation.kitchen import kitchen


@pytest.fixture
def library(tmp_path):
    return kitchen(tmp_path)
