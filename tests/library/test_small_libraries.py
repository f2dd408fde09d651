"""Libraries with little or nothing to learn from."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from loregraph import Library
from support import write_jsonl

TEXT = "Glaciers carve valleys. A glacier is a river of ice, and glaciers leave moraines in the valleys."


def use_fully(library):
    assert all(b"".join(library.export(format)) is not None for format in ("jsonl", "nq", "ttl", "skos", "owl"))
    library.taxonomy()
    return library.classify_text(TEXT)


@pytest.mark.parametrize(
    ("texts", "why"),
    [
        ([], "it takes at least 4 items, and the library has 0"),
        ([TEXT], "it takes at least 4 items, and the library has 1"),
        ([TEXT] * 30, "no terms set some items apart"),
        (["1 2 3", "?", "of the", "…", "42"], "no terms set some items apart"),
    ],
)
def test_it_says_what_could_not_be_learned(tmp_path, texts, why):
    library = Library(tmp_path / "library")
    report = library.build(*([write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])] if texts else []))
    assert why in report.notes[0]
    assert report.notes[1].startswith("No rules were learned")
    assert library.status().items == len(texts)
    assert use_fully(library) == []


WORDS = ["glacier", "valley", "ice", "price", "market", "demand curve", "the", "of", "is", ".", "\n", "Zelle", "und"]


@settings(max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=14), min_size=3, max_size=25))
def test_any_small_collection_builds(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("any")
    library = Library(folder / "library")
    library.build(write_jsonl(folder / "a.jsonl", [{"title": "x", "text": " ".join(words)} for words in texts]))
    assert library.status().items == len(texts)
    assert all(tag.evidence for tag in library.classify_text("The glacier and the market price of ice."))
