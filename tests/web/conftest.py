import pytest

from evaluation.catalogue import build_catalogue
from loregraph import Library
from support import write_jsonl
from web.running import running

VOCABULARY = """
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:scheme a skos:ConceptScheme ; skos:prefLabel "Ours <b>bold</b>" .
:egg a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "egg" ; skos:broader :hen .
:hen a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "hen" ; skos:broader :egg .
:food a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "food" .
:omelette a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "omelette" ; skos:broader :egg, :food .
<javascript:alert(1)> a skos:Concept ; skos:inScheme :scheme ; skos:prefLabel "<script>alert(1)</script>" ;
    skos:broader :food .
"""


@pytest.fixture(scope="session")
def server(example_library):
    with running(example_library.path) as started:
        yield started


@pytest.fixture(scope="session")
def awkward_server(tmp_path_factory):
    """Markup in names, a cycle, two parents and thousands of top concepts. Nothing has been learned."""
    folder = tmp_path_factory.mktemp("awkward")
    flat = (f':c{n} a skos:Concept ; skos:inScheme :flat ; skos:prefLabel "c{n:04}" .\n' for n in range(3000))
    (folder / "vocabulary.ttl").write_text(VOCABULARY + "".join(flat), "utf-8")
    subjects = ["http://example.org/omelette", "http://example.org/undefined"]
    rows = [{"id": "a&b #1", "title": "<script>alert(2)</script>", "text": "<img src=x> text", "subjects": subjects}]
    rows += [{"id": f"untitled-{n}", "text": "Whisk.", "subjects": subjects[:1]} for n in range(30)]
    library = Library(folder / "library")
    library.add(folder / "vocabulary.ttl", write_jsonl(folder / "items.jsonl", rows))
    with running(library.path) as started:
        yield started


@pytest.fixture(scope="session")
def catalogue_server(tmp_path_factory):
    """Trained on a small vocabulary."""
    with running(build_catalogue(tmp_path_factory.mktemp("catalogue")).path) as started:
        yield started
