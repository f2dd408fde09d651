"""Mail and forums, as board > thread > post."""

from loregraph.ingest.discussions.mail import read_eml, read_mbox
from loregraph.ingest.minting import BytesReader

DISCUSSION_READERS: dict[str, BytesReader] = {".mbox": read_mbox, ".mbx": read_mbox, ".eml": read_eml}
