import gzip
import importlib.util
from pathlib import Path

import pytest

from loregraph.text import languages
from loregraph.text.wordnet import wordnet
from loregraph.text.words import analyse_word
from support import ROOT, require


def key(word, language="en"):
    return analyse_word(word, language).key


@pytest.mark.parametrize(
    ("word", "singular"),
    {
        "Galaxies": "galaxy",
        "nuclei": "nucleus",
        "laws": "law",
        "planes": "plane",
        "nodes": "node",
        "gases": "gas",
        "gas": "gas",
        "physics": "physics",
        "species": "species",
        "Earth’s": "earth",
        "RNAs": "rna",
        "IMF's": "imf",
        "qubits": "qubit",
        "cafe\u0301": "café",
    }.items(),
)
def test_inflections_share_a_key(word, singular):
    assert key(word) == singular


def test_words_with_one_stem_stay_apart_in_english():
    assert analyse_word("conductor", "en").stem_hash != analyse_word("conduction", "en").stem_hash
    assert analyse_word("conduct", "en").stem_hash == analyse_word("conduction", "en").stem_hash
    assert key("conduct") != key("conduction")
    assert key("US") != key("us")


def test_other_languages_match_by_stem():
    assert key("Zellen", "de") == key("Zelle", "de")
    assert key("células", "es") == key("célula", "es")


def test_function_words_are_only_that():
    assert not {"system", "interest", "computer", "fire", "bill", "back"} & languages.function_words("en")


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Die Zelle ist die kleinste Einheit, aus der sich ein Lebewesen aufbaut.", "de"),
        ("La célula es la unidad más pequeña de los seres vivos y se divide.", "es"),
        ("Die casting of zinc alloys", "en"),
        ("Quantum optics", "en"),
    ],
)
def test_language_guess(text, language):
    assert languages.guess(text, "en") == language


def test_wordnet_knows_the_dog():
    nouns = wordnet()
    assert nouns.senses("Dog")[0] == ("02084071", 42)
    assert [nouns.synset(above).name for above in nouns.synset("02084071").hypernyms] == ["canine", "domestic animal"]
    assert nouns.is_upper_level("00001740")
    assert not nouns.is_upper_level("02084071")


@pytest.mark.parametrize("name", ["nouns", "glosses", "modifiers"])
def test_the_table_is_what_the_script_compiles(name):
    database = Path("/usr/share/wordnet")
    require((database / "data.noun").exists(), "needs Debian's wordnet-base")
    spec = importlib.util.spec_from_file_location("script", ROOT / "scripts/compile_wordnet.py")
    spec.loader.exec_module(script := importlib.util.module_from_spec(spec))
    table = gzip.decompress((ROOT / f"ontology/wordnet/{name}.tsv.gz").read_bytes()).decode()
    assert hash(getattr(script, f"compile_{name}")(database)) == hash(table)
