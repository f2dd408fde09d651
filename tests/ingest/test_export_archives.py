import zipfile

from loregraph import Library

MAILBOX = """From kit@example.org Mon Mar  2 10:00:00 2020
From: Kit Marlow <kit@example.org>
Subject: Tides
Message-ID: <1@example.org>

The moon moves the sea.
"""


def test_a_zipped_export_folder_gives_all_that_the_folder_would(tmp_path):
    files = {
        "export/lesson.md": "# Waves\n\nWind makes them.",
        "export/records.jsonl": '{"id": "r1", "title": "Currents"}',
        "export/broken.jsonl": "{",
        "export/2020-March.txt": MAILBOX,
        "export/terms.ttl": "<urn:x:sea> a <http://www.w3.org/2004/02/skos/core#Concept> .",
    }
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    library = Library(tmp_path / "library")
    report = library.add(tmp_path / "export.zip")
    titles = library.query("SELECT ?title { ?item a lg:Item ; schema:name ?title }").rows()
    assert {row["title"] for row in titles} == {"Waves", "Currents", "Tides"}
    assert "urn:x:sea" in library.taxonomy().nodes
    assert [warning.cause.partition(":")[0] for warning in report.warnings] == ["export/broken.jsonl"]
    assert b"Marlow" not in b"".join(library.export("nq"))
    assert b"Marlow" in b"".join(library.export("nq", private=True))

    library.remove("export.zip")
    assert library.status().sources == []
