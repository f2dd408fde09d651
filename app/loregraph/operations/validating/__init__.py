"""Checks the default graph against SHACL shapes, with pySHACL."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pyshacl
from rdflib import Graph

from loregraph.edition import Edition
from loregraph.errors import LoregraphError, UsageError
from loregraph.knowledge import knowledge_path
from loregraph.operations.validating.reports import Report
from loregraph.operations.validating.shapes import local_query, read_shapes, unchecked
from loregraph.operations.validating.stand_ins import use_stand_ins
from loregraph.results.validation import Validation
from loregraph.store.patterns import matching
from loregraph.store.rdflib_view import graph_of


def validate(edition: Edition, shapes_file: Path | None) -> Validation:
    shapes_file = shapes_file or knowledge_path("ontology") / "shapes.ttl"
    match = partial(matching, edition.snapshot.store)
    with _without_logging():
        shapes = read_shapes(shapes_file)
        stood_for = use_stand_ins(shapes, match)
        # A view and no copy, so that only what the shapes ask for is ever read.
        # Its size is asked for only to see that it is not empty, and counting would read all of it.
        data = graph_of(match, lambda: 1, local_query)
        report = Report(_run(data, shapes, shapes_file), shapes, stood_for)
        problems = report.problems(match)
    violations = sum(problem.count for problem in problems if problem.severity == "violation")
    return Validation(not problems, violations, problems, unchecked(shapes), report.as_turtle)


def _run(data: Graph, shapes: Graph, shapes_file: Path) -> Graph:
    try:
        _, report, _ = pyshacl.validate(data, shacl_graph=shapes, advanced=False, js=False, do_owl_imports=False)
        if isinstance(report, Exception):
            raise report
    except (LoregraphError, MemoryError, OSError):
        raise
    except Exception as error:  # malformed shapes raise all kinds, from pySHACL, rdflib and `re`
        cause = re.sub(r"\s+", " ", str(getattr(error, "message", error)).partition("For reference")[0]).strip(". ")
        raise UsageError(f"The shapes in {shapes_file} cannot be used: {cause[:300]}.") from error
    assert isinstance(report, Graph)
    return report


@contextmanager
def _without_logging() -> Iterator[None]:
    """Both libraries log, with a traceback, what the report or the error says anyway."""
    loggers = [logging.getLogger(name) for name in ("rdflib.term", "pyshacl-validate")]

    def drop(record: logging.LogRecord) -> bool:
        return False

    for logger in loggers:
        logger.addFilter(drop)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        for logger in loggers:
            logger.removeFilter(drop)
