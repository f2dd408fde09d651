"""Files that hold many metadata records."""

from loregraph.ingest.json_lines import read_json_lines
from loregraph.ingest.minting import BytesReader
from loregraph.ingest.records.json_files import read_json
from loregraph.ingest.records.json_ld import read_json_ld
from loregraph.ingest.records.marc import read_binary_marc
from loregraph.ingest.records.tables import read_table
from loregraph.ingest.records.workbooks import read_workbook
from loregraph.ingest.records.xml_files import read_xml

RECORD_READERS: dict[str, BytesReader] = {
    **dict.fromkeys([".jsonl", ".ndjson"], read_json_lines),
    ".json": read_json,
    ".jsonld": read_json_ld,
    **dict.fromkeys([".tsv", ".csv"], read_table),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], read_workbook),
    **dict.fromkeys([".xml", ".marcxml"], read_xml),
    ".mrc": read_binary_marc,
}
