import io

import pytest

from loregraph.errors import UnreadableError
from loregraph.ingest.term_list import read_terms

TERMS = ["café", "bread, sliced", "rye bread"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("list.txt", "café\nbread, sliced\nrye bread".encode()),
        ("list.txt", "\r\ncafé\r\n\r\nbread, sliced\r\nrye bread\r\n".encode("utf-8-sig")),
        ("list.txt", "Term\r\ncafé\r\nbread, sliced\r\nrye bread\r\n".encode("utf-16")),
        ("list.csv", 'term\ncafé\n"bread, sliced"\nrye bread\n'.encode()),
        ("list.csv", 'café,\n"bread, sliced",\n,\nrye bread,\n'.encode()),
        ("list.csv", "id;Term\n1;café\n2;bread, sliced\n3;rye bread\n".encode()),
        ("list.csv", ',Term\n,café\n,"bread, sliced"\n,rye bread\n'.encode()),
        ("list.csv", 'Bakery\nMay\n""\nterm\ncafé\n"bread, sliced"\nrye bread\n'.encode()),
        ("list.csv", 'sep=,\nterm\ncafé\n"bread, sliced"\nrye bread\n'.encode()),
        ("list.tsv", "term\tnote\ncafé\tx\nbread, sliced\nrye bread\ty\n".encode()),
    ],
)
def test_files_as_people_save_them(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert read_terms(tmp_path / name) == TERMS


@pytest.mark.parametrize("first", ["terms, conditions and fees", "long term", "loans, term"])
def test_a_term_is_not_taken_for_a_header(first):
    assert read_terms(io.BytesIO(f"{first}\nrent\n".encode())) == [first, "rent"]


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"oak\n7\telm\n", "Line 2 has more than one column"), (bytes(range(256)), "binary"), (b"a\n" * 2**23, "8 MB")],
    ids=["columns", "binary", "large"],
)
def test_an_unreadable_list_is_refused(data, message):
    with pytest.raises(UnreadableError, match=message):
        read_terms(io.BytesIO(data))
