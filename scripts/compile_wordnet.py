"""Compile the nouns of WordNet 3.0 into ontology/wordnet/nouns.tsv.gz.

Usage: python scripts/compile_wordnet.py [FOLDER]
FOLDER holds the database files; Debian's wordnet-base puts them in /usr/share/wordnet.
The table's format is described in ontology/wordnet/README.md.
"""

import gzip
import sys
from collections.abc import Iterator
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "ontology/wordnet"
HYPERNYM, INSTANCE_OF, TOPIC_DOMAIN, WHOLES = {"@"}, {"@i"}, {";c"}, {"#m", "#p", "#s"}


def records(path: Path) -> Iterator[list[str]]:
    """Each line's fields, without the gloss. The licence's lines start with spaces."""
    for line in path.read_text().splitlines():
        if not line.startswith(" "):
            yield line.partition(" | ")[0].split()


def compile_table(folder: Path) -> str:
    uses = {key: count for key, _, count in records(folder / "cntlist.rev")}
    synsets = []
    sense_keys: dict[tuple[str, str], str] = {}
    for offset, lexicographer_file, _, size, *rest in records(folder / "data.noun"):
        end = 2 * int(size, 16)
        words, pointers = rest[:end:2], rest[end + 1 :]
        for word, lexical_id in zip(words, rest[1:end:2], strict=True):
            sense_keys.setdefault((word.lower(), offset), f"1:{lexicographer_file}:{int(lexical_id, 16):02}::")
        nouns = [(pointers[at], pointers[at + 1]) for at in range(0, len(pointers), 4) if pointers[at + 2] == "n"]
        links = [
            " ".join(target for symbol, target in nouns if symbol in symbols)
            for symbols in (HYPERNYM, INSTANCE_OF, TOPIC_DOMAIN, WHOLES)
        ]
        synsets.append("\t".join([offset, lexicographer_file, " ".join(words), *links]))

    lemmas = []
    for lemma, _, size, *rest in records(folder / "index.noun"):
        keys = {offset: sense_keys[lemma, offset] for offset in rest[-int(size) :]}
        senses = (f"{offset},{int(key[5:7])},{uses.get(f'{lemma}%{key}', 0)}" for offset, key in keys.items())
        lemmas.append(f"{lemma}\t{' '.join(senses)}")

    irregular = [f"{form}\t{base}" for form, base, *_ in records(folder / "noun.exc")]
    return "\n\n".join("\n".join(section) for section in (irregular, lemmas, synsets))


def licence(folder: Path) -> str:
    with (folder / "data.noun").open() as file:
        return "".join(" ".join(line.split()[1:]) + "\n" for line in file if line.startswith(" "))


if __name__ == "__main__":
    database = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/wordnet")
    (TARGET / "nouns.tsv.gz").write_bytes(gzip.compress(compile_table(database).encode(), mtime=0))
    (TARGET / "LICENSE").write_text(licence(database))
