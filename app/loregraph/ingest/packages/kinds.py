"""The kinds of package, and the file that marks each."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from loregraph.errors import UnreadableError
from loregraph.ingest.containers import Container
from loregraph.ingest.minting import Minter
from loregraph.ingest.packages import epub, h5p, ims, moodle, olx
from loregraph.ingest.packages.manifest import MANIFEST_NAME
from loregraph.ingest.packages.tree import Tree
from loregraph.ingest.reading import Warn
from loregraph.store.terms import Triple

PackageReader = Callable[[Container, str, str, Minter, Warn], list[Triple]]
"""Takes the package's files, its path inside the source, and a title for if it has none."""


@dataclass(frozen=True)
class Kind:
    marker: str
    grow: Callable[[Tree], None]
    signature: bytes | None = None
    """A pattern that the marker's content must have, where its name alone says too little."""

    def is_signed(self, read_marker: Callable[[], bytes]) -> bool:
        try:
            return self.signature is None or bool(re.search(self.signature, read_marker()[:4096].replace(b"\0", b"")))
        except (UnreadableError, OSError):
            return False

    def read(self, files: Container, path: str, title: str, minter: Minter, warn: Warn) -> list[Triple]:
        tree = Tree(files, path, title, minter, warn)
        self.grow(tree)
        return tree.finish()


KINDS = (
    Kind(MANIFEST_NAME, ims.grow),
    Kind(moodle.INDEX, moodle.grow),
    Kind(h5p.INDEX, h5p.grow),
    Kind(epub.INDEX, epub.grow, rb"<(\w+:)?rootfile\b"),
    Kind(olx.COURSE, olx.grow, rb"<course\s[^>]*\b(url_name|org)\s*="),
    Kind(olx.LIBRARY, olx.grow, rb"<library\s[^>]*\borg\s*="),
    Kind("moodle.xml", moodle.refuse_version_1, rb"<MOODLE_BACKUP\b"),
)
