"""What an export folder holds beside its material, and files whose names do not tell what they are."""

import json

import pytest

from loregraph.ingest import read_source
from loregraph.store.items import read_items
from loregraph.store.terms import PERSON_PREFIX

FIRST = "From: Zelda Quimby <zq@example.org>\nSubject: Tides\nMessage-ID: <1@example.org>\n\nWhy are there two?\n"
REPLY = (
    "From: Kit Marlow <kit@example.org>\nSubject: Re: Tides\nMessage-ID: <2@example.org>\nIn-Reply-To: <1@example.org>"
    "\n\nHi Zelda, as Zelda Quimby asks: the moon.\n"
)


def read(folder, files):
    """The titles, all that is public, and the warnings."""
    for name, content in files.items():
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    reading = read_source(folder, "export")
    assert reading.refused == []
    triples = [triple for member in reading.members for triple in member.triples]
    public = " ".join(o for s, _, o in triples if not s.startswith(PERSON_PREFIX))
    return [item.title for item in read_items(triples)], public, " ".join(found.cause for found in reading.warnings)


@pytest.mark.parametrize("suffix", ["eml", "txt"])
def test_a_sender_is_hidden_in_the_messages_of_other_files(tmp_path, suffix):
    titles, public, _ = read(tmp_path, {f"a.{suffix}": FIRST, f"b.{suffix}": REPLY})
    assert titles == ["Tides", "Tides"]
    assert "Hi […], as […] asks: the moon." in public
    assert not [word for word in ("Zelda", "Quimby", "Marlow", "example.org") if word in public]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("forum.json", '[{"id": 1, "thread": 1, "author": "Kit Marlow", "email": "k@example.org", "text": "Tides"}]'),
        ("forum.csv", "id,thread,author,email,text,title\n1,1,Kit Marlow,k@example.org,Tides,Sea\n"),
        ("catalogue.csv", "Title,Author,Contact email\nTides,Institute of the Sea,k@example.org\n"),
    ],
)
def test_tables_and_lists_publish_no_senders_or_addresses(tmp_path, name, content):
    titles, public, _ = read(tmp_path, {name: content})
    assert (len(titles), "Tides" in public, "Marlow" in public, "example.org" in public) == (1, True, False, False)


@pytest.mark.parametrize(
    "roster",
    ["Name,Email,Grade,Description\nKit Marlow,k@example.org,F,late\n", "Title,First name,Surname\nMs,Kit,Marlow\n"],
)
def test_a_list_of_people_is_left_out(tmp_path, roster):
    titles, public, warnings = read(tmp_path, {"class.csv": roster})
    assert (titles, public) == ([], "")
    assert "lists of people are not read" in warnings


@pytest.mark.parametrize(
    ("document", "titles"),
    [
        ({"books": [{"title": "Tides"}, {"title": "Waves"}], "videos": [{"title": "Ice"}]}, ["Tides", "Waves", "Ice"]),
        ({"id": 2, "title": "Seas", "description": "Wet", "teachers": [{"name": "Kit", "title": "Dr"}]}, ["Seas"]),
        ({"title": "Feed", "description": "New", "items": [{"title": "Tides"}]}, ["Tides"]),
    ],
)
def test_every_record_of_a_json_file_arrives(tmp_path, document, titles):
    assert read(tmp_path, {"records.json": json.dumps(document)})[0] == titles


def test_excel_s_unicode_text_is_a_table_and_its_lock_file_nothing(tmp_path):
    table = "\ufeffTitle\tDescription\tLanguage\tDate\r\nTides\tThe sea moves.\tNA\t19991\r\n".encode("utf-16-le")
    titles, public, _ = read(tmp_path, {"records.txt": table, "~$records.xlsx": b"\x05lock"})
    assert (titles, '"na"' in public, '"19991"' in public) == (["Tides"], False, True)
