"""What must not come in with a folder, or go out over the library."""

import pytest

from loregraph import Library
from loregraph.errors import UsageError

TEXTS = "SELECT ?text { ?item schema:text ?text }"


@pytest.fixture
def course(tmp_path):
    (tmp_path / "course/exams").mkdir(parents=True)
    (tmp_path / "course/lesson.txt").write_text("Acids are sour.")
    (tmp_path / "course/exams/answers.txt").write_text("The answer is zebrafish.")
    return tmp_path / "course"


def test_a_private_source_is_not_published_by_its_parent_or_its_parts(course, tmp_path):
    library = Library(tmp_path / "library")
    library.add(course / "exams", private=True)
    assert "exams/answers.txt" in library.build(course).warnings[0].cause
    library.add(course / "exams/answers.txt")
    assert library.query(TEXTS).rows() == [{"text": "Acids are sour."}]


@pytest.mark.parametrize("format", ["owl", "ttl", "jsonl", "nq", "csv", "dc", "jsonld"])
def test_an_export_in_the_folder_is_not_read_back(course, tmp_path, format):
    library = Library(tmp_path / "library")
    library.build(course)
    library.export_to(course / f"export.{format.replace('dc', 'xml')}", format)
    report = library.build(course)
    assert [(source.action, source.items) for source in report.sources] == [("unchanged", 2)]
    assert "export" in (report.warnings + report.refused)[0].cause


@pytest.mark.parametrize("name", ["library.sqlite", "library.sqlite-wal", "loregraph.toml", "cache/x"])
def test_an_export_cannot_replace_the_library(example_copy, name):
    with pytest.raises(UsageError, match="part of the library"):
        example_copy.export_to(example_copy.path / name, "ttl")
    assert example_copy.status().items == 60


def test_a_deleted_item_is_not_counted(course, tmp_path):
    library = Library(tmp_path / "library")
    library.add(course)
    library.update('DELETE WHERE { ?item schema:identifier "lesson.txt" ; ?property ?value }')
    assert library.status().items == 1


def test_a_table_of_data_in_a_course_is_no_fault(course, tmp_path):
    (course / "titration.csv").write_text("volume,pH\n1,2.5\n")
    report = Library(tmp_path / "library").add(course)
    assert (report.refused, [problem.path for problem in report.warnings]) == ([], [str(course / "titration.csv")])
