"""The cost of adding generated catalogue records: `uv run python benchmarks/records.py [COUNT [FILE...]]`."""

import csv
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from measure import LOREGRAPH, run, show


class Record(NamedTuple):
    id: str
    title: str
    abstract: str
    authors: list[str]
    date: str
    subjects: list[str]


def records(count: int) -> Iterator[Record]:
    """Each has an abstract of 100 words, two authors, and three of 5,000 subjects."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeiouéltnrsmpcdg", k=chance.randint(3, 10))) for _ in range(30_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def phrase(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=zipf, k=length)).capitalize()

    subjects = [" ".join(chance.sample(words, 2)).capitalize() for _ in range(5000)]
    for number in range(count):
        authors = [", ".join(chance.sample(words, 2)).title() for _ in range(2)]
        date = f"{chance.randint(1950, 2025)}-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        yield Record(f"r{number}", phrase(8), phrase(100) + ".", authors, date, chance.sample(subjects, 3))


def write_csv(path: Path, rows: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["ID", "Title", "Abstract", "Authors", "Date", "Subjects", "Language", "Licence", "Shelf"])
        for r in rows:
            cells = [r.id, r.title, r.abstract, "||".join(r.authors), r.date, "; ".join(r.subjects)]
            writer.writerow([*cells, "eng", "CC BY 4.0", r.id.upper()])


def write_marcxml(path: Path, rows: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('<collection xmlns="http://www.loc.gov/MARC21/slim">\n')
        for r in rows:
            fields = [("100", "a", r.authors[0]), ("245", "a", r.title), ("260", "c", r.date[:4])]
            fields += [("520", "a", r.abstract), *(("650", "a", s) for s in r.subjects), ("700", "a", r.authors[1])]
            file.write(
                f'<record><leader>00000nam a2200000 a 4500</leader><controlfield tag="001">{r.id}</controlfield>'
                f'<controlfield tag="008">200101s{r.date[:4]}{"eng":>27} d</controlfield>\n'
            )
            for tag, code, text in fields:
                file.write(f'<datafield tag="{tag}" ind1=" " ind2="0"><subfield code="{code}">{text}</subfield>')
                file.write("</datafield>\n")
            file.write("</record>\n")
        file.write("</collection>\n")


def write_oai_dc(path: Path, rows: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write('<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><ListRecords>\n')
        for r in rows:
            fields = [("title", r.title), ("description", r.abstract), ("date", r.date), ("language", "eng")]
            fields += [*(("creator", name) for name in r.authors), *(("subject", name) for name in r.subjects)]
            file.write(
                f"<record><header><identifier>oai:example.org:{r.id}</identifier><datestamp>{r.date}</datestamp>"
                '</header><metadata><oai_dc:dc xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/"'
                ' xmlns:dc="http://purl.org/dc/elements/1.1/">'
                + "".join(f"<dc:{name}>{text}</dc:{name}>\n" for name, text in fields)
                + "</oai_dc:dc></metadata></record>\n"
            )
        file.write("</ListRecords></OAI-PMH>\n")


WRITERS = {"records.csv": write_csv, "marc.xml": write_marcxml, "oai-dc.xml": write_oai_dc}


def main(count: str = "100000", *names: str) -> None:
    rows = list(records(int(count)))
    for name in names or WRITERS:
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, name)
            WRITERS[name](file, rows)
            cost = run(LOREGRAPH, "add", file, "--library", Path(folder, "library"))
            show(f"add {len(rows):,} records, {name} ({file.stat().st_size / 2**20:.0f} MB)", cost)
            count_items = "SELECT (COUNT(*) AS ?n) { ?item a lg:Item }"
            cost = run(LOREGRAPH, "query", count_items, "--library", Path(folder, "library"))
            show("  the first query, which indexes them", cost)


if __name__ == "__main__":
    main(*sys.argv[1:])
