"""Makes `library.sqlite.gz`. Run it with the release whose libraries must go on opening, not with this checkout."""

import gzip
import os
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

from loregraph import Library
from loregraph.ingest import sources
from loregraph.store.database import FILE_NAME

os.chdir(Path(__file__).parent)
sources._origin = str  # so that the library records no path of this machine
with TemporaryDirectory() as folder:
    library = Library(folder)
    library.build("sources/crafts.ttl", "sources/notes.jsonl")
    library.add_rule('hasTerm(?i, "kitchen") -> isClassified(?i, "Cooking")', "kitchen")
    library.update("INSERT DATA { term:comet skos:altLabel 'hairy star'@en }")
    library.correct("sky-0", add=["Cooking"])
    sqlite3.connect(Path(folder, FILE_NAME)).execute("VACUUM INTO ?", [f"{folder}/whole"])
    Path("library.sqlite.gz").write_bytes(gzip.compress(Path(folder, "whole").read_bytes(), mtime=0))
