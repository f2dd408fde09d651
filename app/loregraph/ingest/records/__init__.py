"""Files that hold many metadata records."""

from loregraph.ingest.annif import read_annif_table
from loregraph.ingest.json_lines import read_json_lines
from loregraph.ingest.minting import BytesReader

RECORD_READERS: dict[str, BytesReader] = {
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    **dict.fromkeys([".tsv", ".csv"], read_annif_table),
}
