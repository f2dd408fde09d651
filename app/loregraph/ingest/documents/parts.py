"""The XML parts of an office document, which is a zip."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from loregraph.errors import UnreadableError
from loregraph.ingest.containers import Allowance, Container, archive_container
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.decoding import Element, parse_xml
from loregraph.ingest.files import MEGABYTE, check_size
from loregraph.ingest.reading import Warn

MAX_XML_BYTES = 128 * MEGABYTE
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


class Parts:
    def __init__(self, files: Container, warn: Warn) -> None:
        self._files, self.warn = {name.lower(): read for name, read in files.items()}, warn
        self._unpacked = 0

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._files

    def required(self, name: str) -> Element:
        if name not in self:
            raise UnreadableError(f"Its part {name} is missing, so it is damaged or of another type.")
        # Counted as they are read, since one part can be referred to many times.
        check_size(self._unpacked, MAX_XML_BYTES)
        try:
            data = self._files[name.lower()]()
            self._unpacked += len(data)
            return parse_xml(data)
        except UnreadableError as error:
            raise UnreadableError(f"{name}: {error}") from error

    def optional(self, name: str) -> Element | None:
        """None, with a warning, if it is broken."""
        try:
            return self.required(name)
        except UnreadableError as error:
            check_size(self._unpacked, MAX_XML_BYTES)
            self.warn(str(error))
            return None

    def metadata(self, name: str, loader: str) -> Description:
        fields: dict[str, list[str]] = {}
        if name in self and (root := self.optional(name)) is not None:
            for element in root.iter("{*}*"):
                fields.setdefault(local_name(element).lower(), []).append(element.text or "")
        return crosswalk(loader).describe(fields.get, self.warn)


@contextmanager
def parts_of(data: bytes, warn: Warn) -> Iterator[Parts]:
    if data.startswith(_COMPOUND_FILE):
        raise UnreadableError(
            "It is protected by a password, or in the format of Office 2003. Save it again, without a password."
        )
    with archive_container(io.BytesIO(data), Allowance(len(data))) as files:
        yield Parts(files, warn)


def local_name(element: Element) -> str:
    name: str = element.tag.rpartition("}")[2]
    return name


def remove(root: Element, *names: str) -> None:
    """The elements with these local names, but not the text that follows them."""
    from lxml import etree

    etree.strip_elements(root, *(f"{{*}}{name}" for name in names), with_tail=False)
