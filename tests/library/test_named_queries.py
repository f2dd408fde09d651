import pytest
from rdflib.plugins.sparql import prepareQuery

from loregraph import Library
from loregraph.errors import UsageError

VALUES = {"label": "Rock", "id": "natural-sciences/geology/igneous-rocks.html"}


@pytest.mark.parametrize("name", sorted(Library.queries()))
def test_each_is_standard_sparql_and_answers_on_the_example(example_library, name):
    query = Library.queries()[name]
    parameters = {key: value for key, value in VALUES.items() if key in query.parameters}
    prepareQuery(query.bound(parameters))
    assert bool(example_library.query(name, parameters).rows()) == (name != "unclassified-items")


def test_known_answers(example_library):
    assert [row["items"] for row in example_library.select("top-topics")] == ["12"] * 5
    assert len(example_library.select("course-outline")) == 36
    assert "sandstone" in {row["narrower"] for row in example_library.select("narrower-labels", label="rock")}


def test_a_parameter_stays_text(example_library):
    assert example_library.query("items-with-label", {"label": '")) } UNION { ?item ?p ?id } } # $limit'}).rows() == []
    with pytest.raises(UsageError, match="whole number"):
        example_library.query("salient-concepts", {"limit": "1 }"})
    with pytest.raises(UsageError, match="needs the parameter label"):
        example_library.query("items-with-label")
