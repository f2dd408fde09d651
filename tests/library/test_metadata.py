import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loregraph import Library
from loregraph.enrichers.base import Batch
from loregraph.enrichers.metadata import Metadata, NothingLearned
from loregraph.settings import Settings
from loregraph.store.items import Item
from loregraph.store.terms import LG, local_name, value_of
from loregraph.text.identification import identify
from loregraph.text.openings import headline, lead

PROSE = "An acid is a substance that gives a proton to a base, and it has a sour taste."


def inferred(**fields):
    batch = Batch([Item("<urn:item>", **fields)], lambda name: None, [])
    triples = list(Metadata(Settings()).apply(NothingLearned(), batch))
    assert [o for _, p, o in triples if p == LG.inferred] == [p for _, p, _ in triples if p != LG.inferred]
    return {local_name(p): value_of(o) for _, p, o in triples if p != LG.inferred}


def test_only_what_is_missing_is_inferred():
    text = f"Acids\nCopyright 2020 by the school, which keeps all of the rights to this lesson.\n{PROSE}"
    assert inferred(text=text) == {"name": "Acids", "inLanguage": "en", "description": PROSE}
    assert inferred(text=text, title="Säuren", language="de", description="Sauer") == {}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("An acid donates protons to the base.", "en"),
        ("Eine Säure ist ein Stoff, der Protonen an eine Base abgibt.", "de"),
        ("Kwas jest to związek, który oddaje proton do zasady.", "pl"),
        ("Un àcid és una substància que cedeix protons a una base en el medi de la reacció.", "ca"),
        ("光合成は植物が光を使う反応です。", "ja"),
        ("Calculus", ""),
        ("x = 3; y = 4; https://example.org/the/path/of/it", ""),
    ],
)
def test_languages(text, language):
    assert identify(text) == language


@pytest.mark.parametrize(
    ("id_", "text", "date"),
    [
        ("a.pdf", "Ada Obi\n4 March 2021\nSour.", "2021-03-04"),
        ("a.pdf", "Date: March 2021", "2021-03"),
        ("posts/2021-03-04-acids.md", "Sour.", "2021-03-04"),
        ("2021-03-04/acids.md", "Sour.", None),
        ("order-20211399.txt", "Sour.", None),
        ("a.pdf", "It began on 14 July 1789.\n1989\n03/04/2021", None),
        ("a.pdf", "4 March 2021\nAcids\n11 March 2021\nBases", None),
    ],
)
def test_dates_need_evidence(id_, text, date):
    assert inferred(id=id_, text=text).get("datePublished") == date


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.sampled_from(["Acid", "is", "sour.", "Dr.", "\n", "酸。", "x" * 90]), max_size=120).map(" ".join))
def test_openings_are_short_quotations(text):
    for opening, longest in ((headline(text), 80), (lead(text), 300)):
        assert len(opening) <= longest
        assert opening.removesuffix("…") in " ".join(text.split())


def test_inferred_values_change_no_result_and_yield_to_people(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "a", "text": PROSE}))
    library = Library(tmp_path / "library")
    library.build(tmp_path / "a.jsonl", only=["terms"])

    def values(path):
        return sorted(row["v"] for row in library.query(f"SELECT ?v {{ ?i a lg:Item ; {path} ?v }}").rows())

    before = library.item("a"), values("lg:hasTerm")
    library.build(only=["terms", "metadata"])
    assert (library.item("a"), values("lg:hasTerm")) == before
    assert len(values("lg:inferred")) == 3
    library.update("INSERT { ?i schema:name 'Acids' } WHERE { ?i a lg:Item }")
    assert len(values("schema:name")) == 1
    assert len(values("lg:inferred")) == 2
    library.update("DELETE WHERE { ?i schema:description ?d }")
    assert not values("schema:description")
