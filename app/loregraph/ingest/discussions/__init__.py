"""Mail and forums, as board > thread > post."""

from loregraph.ingest.minting import BytesReader

DISCUSSION_READERS: dict[str, BytesReader] = {}
