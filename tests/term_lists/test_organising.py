import gzip
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from loregraph import Library
from loregraph.ancestry import ancestors
from loregraph.errors import UsageError
from loregraph.taxonomy.lists.similarity import nearest, unit_vectors
from support import SHARED_DATA, require


@pytest.fixture(scope="module")
def organise(tmp_path_factory):
    library = Library(tmp_path_factory.mktemp("lists") / "none")
    yield lambda terms, root=None, **options: library.organise_terms(terms, root, **{"semantic": False} | options)
    assert not library.path.exists()


def parents(found):
    return {edge.child: edge.parent for edge in found.edges}


@pytest.mark.parametrize(
    ("terms", "child", "parent", "basis"),
    [
        ("valve; safety valve; boiler safety valve; boiler", "boiler safety valve", "safety valve", "head noun"),
        ("licence; goods; licence for dangerous goods", "licence for dangerous goods", "licence", "head noun"),
        ("Pumps; heat pump; heat", "heat pump", "Pumps", "head noun"),
        ("therapy; cryotherapy; nurse", "cryotherapy", "therapy", "head noun"),
        ("animal; bird; sparrow; trout", "sparrow", "bird", "WordNet"),
        ("Europe; Portugal; Asia; Nepal", "Nepal", "Asia", "WordNet"),
        ("reptiles and amphibians; lizard; newt; tractor", "newt", "reptiles and amphibians", "words in WordNet"),
    ],
)
def test_each_source_places_a_term(organise, terms, child, parent, basis):
    (edge,) = [edge for edge in organise(terms.split("; ")).edges if edge.child == child]
    assert edge.parent == parent
    assert basis in edge.bases


@pytest.mark.parametrize(
    ("company", "parent"),
    [(["heron", "stork", "egret", "ibis"], "bird"), (["hoist", "winch", "derrick", "elevator"], "device")],
)
def test_the_list_chooses_the_sense(organise, company, parent):
    assert parents(organise(["crane", "bird", "device", *company]))["crane"] == parent


def test_the_root_gives_way_to_a_closer_parent(organise):
    assert parents(organise(["cheese", "dairy products", "fruit"], "food"))["cheese"] == "dairy products"


def test_unrelated_terms_stay_at_the_top(organise):
    terms = ["cat", "dog", "hammer", "London", "Paris", "qwzx"]
    assert (organise(terms).top, organise(terms).edges) == (terms, [])


def test_a_colour_in_a_definition_is_no_parent(organise):
    assert parents(organise(["carrot", "orange", "vegetable", "fruit"]))["carrot"] == "vegetable"


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de", {"Kohlekraftwerke": "Kraftwerk", "Verschmutzung der Meere": "Verschmutzung"}),
        ("es", {"energía solar": "energía", "contaminación del aire": "contaminación"}),
        ("fr", {"déchets radioactifs": "déchets", "pollution de l'air": "pollution"}),
    ],
)
def test_other_languages_go_by_their_heads(organise, language, expected):
    found = organise([*expected, *expected.values()])
    assert (found.language, parents(found)) == (language, expected)


def test_chemical_names_are_english(organise):
    terms = ["1,2-dichlorobenzene", "palmitoyl-CoA", "quercetin", "ceramide", "alanine", "amino acid", "lactate"]
    assert organise(terms).language == "en"


def test_a_listed_root_keeps_its_spelling_and_may_stand_alone(organise):
    assert parents(organise(["Tools", "saw"], "tools")) == {"saw": "Tools"}
    assert (organise(["Tools"], "tools").top, organise(["Tools"]).top) == (["Tools"], ["Tools"])


def test_doubtful_terms_can_be_left_under_the_root(organise):
    assert set(parents(organise(["bird", "sparrow"], "things", min_confidence=1)).values()) == {"things"}


WORDS = ["oil", "Oil", "oils", "gas", "and", "of", "water", "pollution", "dog", "animal", "(x)", ",", "C++", "é", "水"]
TERMS = st.lists(st.sampled_from(WORDS), min_size=1, max_size=5).map(" ".join) | st.text(min_size=1).filter(str.strip)


@settings(max_examples=150)
@given(st.lists(TERMS, min_size=1, max_size=12), st.none() | TERMS, st.sampled_from(["en", "es", "zh"]))
def test_any_list_becomes_a_forest_of_its_own_terms(organise, terms, root, language):
    found = organise(terms, root, language=language)
    above = {edge.child: [edge.parent] for edge in found.edges}
    shown, written = [*found.top, *above], {" ".join(term.split()) for term in (*terms, root) if term}
    assert len(found.top) + len(found.edges) == len(set(shown))
    assert set(shown) <= written
    assert {term.casefold() for term in shown} == {term.casefold() for term in written}
    assert all(len(ancestors(term, above) & set(found.top)) == 1 for term in above)
    assert root is None or len(found.top) == 1
    assert all(edge.bases and 0 <= edge.confidence <= 1 for edge in found.edges)


def test_the_order_of_the_list_makes_no_difference(organise):
    terms = ["car", "auto", "vehicle", "sports car", "truck", "fire truck", "fire", "bicycle", "bike lane"]
    assert organise(random.Random(1).sample(terms, len(terms)), "transport") == organise(terms, "transport")


@pytest.mark.parametrize(
    ("terms", "options", "message"),
    [
        (["", " "], {}, "no terms"),
        (["a" * 501], {}, "limit of 500 characters"),
        (map(str, range(50_001)), {}, "limit of 50,000 terms"),
        (["oak", None], {}, "must be a string"),
        (["oak"], {"root": " "}, "root is empty"),
        (["oak"], {"min_confidence": 50}, "between 0 and 1"),
        (["oak"], {"language": "German"}, "not a language code"),
    ],
)
def test_misuse_is_named(organise, terms, options, message):
    with pytest.raises(UsageError, match=message):
        organise(terms, **options)


def test_the_search_by_cells_finds_close_neighbours():
    chance = np.random.default_rng(0)
    half = chance.normal(size=(3000, 32))
    found = nearest(unit_vectors(np.vstack([half, half + chance.normal(size=half.shape) / 10])))
    assert np.mean(found.argmax(axis=1)[:3000] == np.arange(3000, 6000)) > 0.99


@pytest.mark.parametrize(
    ("name", "semantic", "least"),
    [
        ("environment_eurovoc", False, 0.29),
        ("science", False, 0.38),
        pytest.param("environment_eurovoc", True, 0.33, marks=pytest.mark.semantic),
        pytest.param("science", True, 0.43, marks=pytest.mark.semantic),
    ],
)
def test_quality_on_semeval(organise, name, semantic, least):
    folder = SHARED_DATA / "benchmarks/texeval2"
    require(folder.exists(), "needs SemEval-2016 Task 13's lists")
    gold = set(gzip.decompress((folder / f"{name}.edges.tsv.gz").read_bytes()).decode().splitlines()[1:])
    found = organise(folder / f"{name}.terms.tsv.gz", name.partition("_")[0], semantic=semantic)
    ours = {f"{edge.child}\t{edge.parent}" for edge in found.edges}
    assert 2 * len(ours & gold) / (len(ours) + len(gold)) >= least
