"""Follows a repository's lists of records to their ends, whatever becomes of its resumption tokens."""

from dataclasses import replace
from datetime import date, timedelta

from lxml import etree

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.decoding import Element
from loregraph.ingest.harvesting.client import Client, ProtocolError, StatusError
from loregraph.ingest.harvesting.repository import Identity, moment, stated
from loregraph.ingest.harvesting.spool import Fetched, Listing, Place, Spool
from loregraph.ingest.records.xml_fields import children
from loregraph.progress import Progress

MAX_IDLE_PAGES = 1000
"""In a row, with a new token and no new record."""

_DAY = len("2000-01-01")
_STATUSES_OF_A_LOST_TOKEN = {400, 404, 410, 422}


class _LostToken(Exception):
    pass


class Lister:
    def __init__(self, client: Client, identity: Identity, prefix: str, spool: Spool, progress: Progress) -> None:
        self._client, self._identity, self._prefix = client, identity, prefix
        self._spool, self._progress = spool, progress

    def fetch(self, place: Place) -> None:
        """Raises UnreadableError, and can then be called again with the spool's place."""
        losses = 0
        while place.waiting:
            listing = place.waiting[0]
            try:
                self._follow(listing, place, may_be_stale=bool(listing.token))
                losses = 0
            except _LostToken:
                # Lists are in no order, so no later date is a safe place to start again. The spool drops the doubles.
                listing.token, losses = "", losses + 1
                if losses > 1:
                    place.waiting[:1], losses = self._halves(listing, place), 1
                self._spool.save([], place)
        self._progress("harvesting", 1, 1)

    def _follow(self, listing: Listing, place: Place, may_be_stale: bool) -> None:
        identifiers: set[str] = set()
        tokens, idle = {listing.token}, 0
        while True:
            page = self._page(listing, may_be_stale)
            records = [] if page is None else list(map(_fetched, children(page, "record")))
            token, known = "" if page is None else stated(page, "resumptiontoken"), len(identifiers)
            identifiers.update(record.identifier for record in records)
            idle = 0 if len(identifiers) > known else idle + 1
            # A token may well repeat while records are new: the server then keeps the place itself.
            if token and idle and (token in tokens or idle > MAX_IDLE_PAGES):
                place.faults.append("Its resumption tokens go round in a loop.")
                token = ""
            tokens.add(token)
            listing.token, may_be_stale = token, False
            place.nameless += sum(not record.identifier for record in records)
            if not token:
                del place.waiting[0]
            self._spool.save([record for record in records if record.identifier], place)
            self._progress("harvesting", len(identifiers), _size(page))
            if not token:
                return

    def _page(self, listing: Listing, may_be_stale: bool) -> Element | None:
        cut = None if self._identity.has_seconds else _DAY
        first = {
            "metadataPrefix": self._prefix,
            "set": listing.set,
            "from": listing.start[:cut],
            "until": listing.end[:cut],
        }
        arguments = {"resumptionToken": listing.token} if listing.token else {k: v for k, v in first.items() if v}
        try:
            return self._client.ask("ListRecords", arguments)
        except ProtocolError as error:
            # To a token from an earlier run, that may be the answer of a server which has forgotten the list.
            if error.code == "noRecordsMatch" and not may_be_stale:
                return None
            if not listing.token:
                raise
        except StatusError as error:
            is_lost = error.status in _STATUSES_OF_A_LOST_TOKEN or (may_be_stale and error.status == 500)
            if not listing.token or not is_lost:
                raise
        raise _LostToken

    def _halves(self, listing: Listing, place: Place) -> list[Listing]:
        """Shorter lists end before their tokens do."""
        first = date.fromisoformat((listing.start or self._identity.earliest)[:_DAY])
        last = date.fromisoformat(min(listing.end or place.started, place.started)[:_DAY])
        if first >= last:
            self._spool.save([], place)
            raise UnreadableError("It keeps refusing its own resumption tokens, even for a single day's records.")
        middle = first + (last - first) // 2
        return [
            replace(listing, end=f"{middle}T23:59:59Z"),
            replace(listing, start=f"{middle + timedelta(1)}T00:00:00Z"),
        ]


def _fetched(record: Element) -> Fetched:
    for header in children(record, "header"):
        xml = None if header.get("status", "").lower() == "deleted" else etree.tostring(record, with_tail=False)
        return Fetched(one_line(stated(header, "identifier")), moment(stated(header, "datestamp")) or "", xml)
    return Fetched("", "", None)


def _size(page: Element | None) -> int:
    sizes = (token.get("completeListSize", "") for token in ([] if page is None else children(page, "resumptiontoken")))
    return next((int(size) for size in sizes if size.isdecimal() and len(size) < 12), 0)
