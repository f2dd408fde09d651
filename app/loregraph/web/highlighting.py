"""Cuts a text at the edges of its evidence, so that a template can mark it without writing any HTML here."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from loregraph.results import Tag


@dataclass
class Piece:
    text: str
    tags: list[int]
    """The positions of the tags that these words are evidence for."""


def pieces(text: str, field: str, tags: Sequence[Tag]) -> list[Piece]:
    """The whole text, in order. Matches may overlap."""
    changes: dict[int, Counter[int]] = defaultdict(Counter)
    for position, tag in enumerate(tags):
        for match in (match for evidence in tag.evidence for match in evidence.matches if match.field == field):
            changes[match.start][position] += 1
            changes[match.end][position] -= 1
    found = []
    covering: Counter[int] = Counter()
    for start, end in pairwise(sorted({0, len(text), *changes})):
        covering += changes[start]
        found.append(Piece(text[start:end], sorted(covering)))
    return found


def paragraphs(whole: Sequence[Piece]) -> list[list[Piece]]:
    """One for each line that is not blank."""
    lines: list[list[Piece]] = [[]]
    for piece in whole:
        first, *others = (Piece(part, piece.tags) for part in piece.text.split("\n"))
        lines[-1].append(first)
        lines += ([other] for other in others)
    return [[piece for piece in line if piece.text] for line in lines if any(piece.text.strip() for piece in line)]
