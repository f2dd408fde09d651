"""What a text's opening offers as its title and its description."""

import re

_LONGEST_HEADLINE = 80
_LONGEST_LEAD = 300
_SHORTEST_LEAD_BYTES = 60
_SEARCHED = 4000
# Not after an initial or a short title such as "Dr.", nor before a small letter.
_SENTENCE_END = re.compile(r"[.!?؟।](?<!\b\w\.)(?<!\b[A-Z][a-z]\.)[\"”’»)]?(?= [^a-z]|$)|[。！？]")
_NOT_PROSE = re.compile(r"[={}|©]|(?i:\b(?:copyright|all rights reserved|licen[cs]ed under|released under)\b)")


def headline(text: str) -> str:
    """Its first line or sentence, shortened."""
    line = " ".join(text[:_SEARCHED].lstrip().partition("\n")[0].split())
    end = _SENTENCE_END.search(line)
    return _shortened(line[: end.end()].rstrip(".。 ") if end else line, _LONGEST_HEADLINE)


def lead(text: str) -> str:
    """The first sentences of its first paragraph of prose. Empty if it has none."""
    for paragraph in text[:_SEARCHED].split("\n"):
        line = " ".join(paragraph[: 2 * _LONGEST_LEAD].split())
        ends = [found.end() for found in _SENTENCE_END.finditer(line, 0, _LONGEST_LEAD + 2)]
        ends = [end for end in ends if end <= _LONGEST_LEAD and len(line[:end].encode()) >= _SHORTEST_LEAD_BYTES]
        opening = line[: ends[-1]] if ends else _shortened(line, _LONGEST_LEAD) if len(line) > _LONGEST_LEAD else ""
        if opening and not _NOT_PROSE.search(opening):
            return opening
    return ""


def _shortened(line: str, longest: int) -> str:
    if len(line) <= longest:
        return line
    space = line.rfind(" ", longest // 2, longest)
    return line[: space if space > 0 else longest - 1].rstrip(",;: ") + "…"
