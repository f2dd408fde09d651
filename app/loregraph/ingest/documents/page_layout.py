"""Recovers paragraphs and a title from where a PDF's lines stand."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from loregraph.ingest.cleaning import tidy_lines
from loregraph.ingest.paragraphs import ends_sentence, join_lines

_MARGIN = 0.15
_SAME_SIZE = 1.12
_SHORTEST_FULL_LINE = 25
_LONGEST_TITLE = 200
_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?:(?i:page|seite|página|pagina|p\.) ?)?(?:\d{1,4}|(?=[ivx])x{0,3}(?:i[xv]|v?i{0,3}))"
    r"(?: ?(?:/|of|von|de|sur) ?\d{1,4})?[-–— ]*"
)
_NUMBER = re.compile(r"\d+")
_BULLET = re.compile(r"[•◦▪■□●○‣➢►✓❖] ?|[-–*·] ")
_NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)] ")
_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN_WORD = re.compile(r"\b(\w+)-\0(\w+)")


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    height: float
    """From 0 at the foot of the page to 1 at its head."""


def running_text(pages: list[list[Line]]) -> str:
    """A line for each paragraph."""
    lines = [line for page in _without_furniture(pages) for line in page]
    paragraphs: list[list[str]] = []
    before = None
    for block in _blocks(lines):
        margin = max(line.right for line in block)
        for line in block:
            if before is None or not _runs_on(before, line, None if line is block[0] else margin):
                paragraphs.append([])
            text = line.text[bullet.end() :] if (bullet := _BULLET.match(line.text)) else line.text
            paragraphs[-1].append(f"{text}\0" if text.endswith("-") and text[-2:-1].isalnum() else text)
            before = line
    return tidy_lines(_mend_hyphens("\n".join(map(join_lines, paragraphs)).replace("\0 ", "\0")))


def largest_type(pages: list[list[Line]]) -> str:
    """What stands out on the first page with text, if anything does."""
    page = next(filter(None, pages))
    worded = [line for line in page if sum(map(str.isalpha, line.text)) > 1]
    if not worded:
        return ""
    first = max(worded, key=lambda line: line.size)
    lines = list(takewhile(lambda line: _same_size(first, line), page[page.index(first) :]))
    together = 1 + len(list(takewhile(lambda pair: 0 <= _spacing(*pair) < 2, pairwise(lines))))
    title = join_lines([line.text for line in lines[:together]])
    stands_out = first.size > min(_body_size(pages), _body_size([page])) or (together == len(worded) and len(pages) > 1)
    return title if stands_out and len(title) <= _LONGEST_TITLE else ""


def _body_size(pages: list[list[Line]]) -> float:
    letters: Counter[float] = Counter()
    for page in pages:
        for line in page:
            letters[line.size] += len(line.text)
    return max(letters, key=letters.__getitem__, default=0)


def _without_furniture(pages: list[list[Line]]) -> list[list[Line]]:
    """Page numbers, and running heads and feet: small lines that recur at one place in the margin."""
    largest = _SAME_SIZE * _body_size(pages)
    places: defaultdict[tuple[str, int], set[tuple[int, Line]]] = defaultdict(set)
    furniture = set()
    for number, page in enumerate(pages):
        by_height = sorted(page, key=lambda line: line.height)
        for line in {*by_height[:3], *by_height[-3:]}:
            if _MARGIN < line.height < 1 - _MARGIN or line.size > largest:
                continue
            is_outermost = line.height in (by_height[0].height, by_height[-1].height)
            if is_outermost and _PAGE_NUMBER.fullmatch(line.text):
                furniture.add((number, line))
            for wording in _wordings(line.text, number):
                places[wording, round(line.baseline / 4)].add((number, line))
    least = 2 if len(pages) <= 4 else 3
    furniture.update(*(found for found in places.values() if len({number for number, _ in found}) >= least))
    return [[line for line in page if (number, line) not in furniture] for number, page in enumerate(pages)]


def _wordings(text: str, page: int) -> Iterator[str]:
    """As it is, and with each number taken for the page's. Rows of a table differ in other ways."""
    yield text
    for number in _NUMBER.finditer(text[:200]):
        yield f"{text[: number.start()]}\0{int(number[0]) - page}{text[number.end() :]}"


def _same_size(one: Line, other: Line) -> bool:
    return max(one.size, other.size) < _SAME_SIZE * min(one.size, other.size)


def _spacing(above: Line, below: Line) -> float:
    return (above.baseline - below.baseline) / above.size


def _blocks(lines: list[Line]) -> Iterator[list[Line]]:
    """Runs of lines in one size, each close under the last."""
    within_sentences = (pair for pair in pairwise(lines) if pair[1].text[0].islower() or len(pair[0].text) > 60)
    spacings = Counter(round(spacing, 1) for pair in within_sentences if 0.8 < (spacing := _spacing(*pair)) < 3)
    widest = 1.2 * max([1.2, *(spacing for spacing, _ in spacings.most_common(1))])
    block = lines[:1]
    for above, line in pairwise(lines):
        if not (_same_size(above, line) and -0.5 < _spacing(above, line) < widest):
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _runs_on(before: Line, line: Line, margin: float | None) -> bool:
    """`margin` is None after a gap, or at the top of a column or page."""
    if _BULLET.match(line.text) or not _same_size(before, line):
        return False
    if _BULLET.fullmatch(before.text):
        return True
    is_open = not ends_sentence(before.text) and not before.text.endswith(":")
    if _NUMBERED.match(line.text) and not (is_open and margin and line.text[0].isdigit() and before.text[-1].islower()):
        return False
    letter = (before.right - before.left) / len(before.text)
    next_word = len(line.text.partition(" ")[0]) if " " in line.text or line.text.isascii() else 1
    is_long = len(before.text) >= _SHORTEST_FULL_LINE or letter > 0.8 * before.size
    if is_open and line.text[0].islower():
        return margin is not None or is_long
    if margin is None:
        return False
    is_full = before.right + letter * (next_word + 4) > margin
    is_indented = line.left > before.left + before.size / 2 and not _starts_item(before)
    return is_long and is_full and (is_open or not is_indented)


def _starts_item(line: Line) -> bool:
    return bool(_BULLET.match(line.text) or _NUMBERED.match(line.text))


def _mend_hyphens(text: str) -> str:
    """A hyphen at a line's end, marked by NUL, stays if the rest of the document suggests a compound."""
    words = set(_WORD.findall(_BROKEN_WORD.sub(" ", text).lower())) if "\0" in text else set()

    def mended(broken: re.Match[str]) -> str:
        start, end = broken.groups()
        whole, compound = start + end, f"{start}-{end}"
        if whole.lower() in words:
            return whole
        are_words = all(len(half) > 3 and half.lower() in words for half in (start, end))
        is_one_word = whole.isalpha() and (end.islower() or whole.isupper())
        return whole if is_one_word and not are_words and compound.lower() not in words else compound

    return _BROKEN_WORD.sub(mended, text).replace("\0", "")
