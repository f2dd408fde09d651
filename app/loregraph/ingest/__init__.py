"""Turns files, folders and packages into triples. `docs/formats.md` says what is read from each format."""

from loregraph.ingest.json_lines import read_texts
from loregraph.ingest.rdf import parse_rdf
from loregraph.ingest.reading import Member, Problem, Reading
from loregraph.ingest.source import read_source

__all__ = ["Member", "Problem", "Reading", "parse_rdf", "read_source", "read_texts"]
