"""Compile WordNet 3.0 into the tables in ontology/wordnet.

Usage: python scripts/compile_wordnet.py [FOLDER]
FOLDER holds the database files; Debian's wordnet-base puts them in /usr/share/wordnet.
The tables' format is described in ontology/wordnet/README.md.
"""

import gzip
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "ontology/wordnet"
HYPERNYM, INSTANCE_OF, TOPIC_DOMAIN, WHOLES = {"@"}, {"@i"}, {";c"}, {"#m", "#p", "#s"}
PERTAINS_TO, DERIVED_FROM = "\\", "+"
SYNSET_TYPES = {"adj": "35", "verb": "2"}
EXAMPLES = re.compile(r'(?:[;:]|[,.)](?= ".*"$)) *(?:e\.g\.,? *)?".*')


def records(path: Path) -> Iterator[list[str]]:
    """Each line's fields, without the gloss. The licence's lines start with spaces."""
    for line in path.read_text().splitlines():
        if not line.startswith(" "):
            yield line.partition(" | ")[0].split()


def compile_nouns(folder: Path) -> str:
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


def compile_glosses(folder: Path) -> str:
    lines = [line for line in (folder / "data.noun").read_text().splitlines() if not line.startswith(" ")]
    return "\n".join(f"{line[:8]}\t{definition(line.partition(' | ')[2].strip())}" for line in lines)


def definition(gloss: str) -> str:
    examples = EXAMPLES.search(gloss)
    return gloss[: examples.start() + examples[0].startswith(")")].strip(" ;") if examples else gloss


def compile_modifiers(folder: Path) -> str:
    nouns = nouns_of_adjectives(folder)
    adjectives = [f"{word}\t{uses}\t{' '.join(nouns.get(word, []))}" for word, uses in lemma_uses(folder, "adj")]
    verbs = [f"{word}\t{uses}" for word, uses in lemma_uses(folder, "verb")]
    return "\n\n".join("\n".join(section) for section in (adjectives, verbs))


def lemma_uses(folder: Path, part_of_speech: str) -> list[tuple[str, int]]:
    uses: Counter[str] = Counter()
    for key, _, count in records(folder / "cntlist.rev"):
        lemma, _, sense = key.partition("%")
        uses[lemma] += int(count) * (sense[0] in SYNSET_TYPES[part_of_speech])
    return [(lemma, uses[lemma]) for lemma, *_ in records(folder / f"index.{part_of_speech}")]


def nouns_of_adjectives(folder: Path) -> dict[str, list[str]]:
    """For each adjective, the nouns that it pertains to, then those that it is derived from."""
    links: dict[tuple[str, str, str], list[str]] = {}
    for offset, _, _, size, *rest in records(folder / "data.adj"):
        end = 2 * int(size, 16)
        words, pointers = [word.partition("(")[0].lower() for word in rest[:end:2]], rest[end + 1 :]
        for at in range(0, len(pointers), 4):
            symbol, target, part_of_speech, ends = pointers[at : at + 4]
            source = int(ends[:2], 16)  # 0 stands for every word of the synset
            for word in (words[source - 1 : source] if source else words) * (part_of_speech == "n"):
                links.setdefault((word, offset, symbol), []).append(target)
    nouns = {}
    for lemma, _, size, *rest in records(folder / "index.adj"):
        keys = [(lemma, offset, symbol) for symbol in (PERTAINS_TO, DERIVED_FROM) for offset in rest[-int(size) :]]
        nouns[lemma] = list(dict.fromkeys(target for key in keys for target in links.get(key, [])))
    return nouns


def licence(folder: Path) -> str:
    with (folder / "data.noun").open() as file:
        return "".join(" ".join(line.split()[1:]) + "\n" for line in file if line.startswith(" "))


if __name__ == "__main__":
    database = Path(sys.argv[1] if sys.argv[1:] else "/usr/share/wordnet")
    for name, table in (("nouns", compile_nouns), ("glosses", compile_glosses), ("modifiers", compile_modifiers)):
        (TARGET / f"{name}.tsv.gz").write_bytes(gzip.compress(table(database).encode(), mtime=0))
    (TARGET / "LICENSE").write_text(licence(database))
