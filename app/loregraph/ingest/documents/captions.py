"""Reads WebVTT and SubRip captions as running text."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import one_line
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.paragraphs import ends_sentence, join_lines
from loregraph.ingest.reading import Warn
from loregraph.store.terms import SCHEMA

_TIME = r"((?:\d{1,4}:){1,2}\d{1,2}(?:[.,]\d{1,6})?)"
_TIMING = re.compile(rf"^[ \t]*{_TIME}[ \t]*--?>[ \t]*{_TIME}.*$", re.MULTILINE)
_HEADER_FIELD = re.compile(r"^(\w+):(.*)$", re.MULTILINE)
_COMMENT = re.compile(r"\n[ \t]*\n(?:NOTE|STYLE|REGION)(?:\s.*|$)", re.DOTALL)
_IDENTIFIER = re.compile(r"\n(?:[ \t]*\n[^\n]+|[ \t]*\d+[ \t]*)\n\Z")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(
    r"<rt>[^<]*|</?(?:[biucv]|font|lang|ruby|rt|span)(?:[.\s][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE
)
_NEW_SPEAKER = re.compile(r"(?:>>+|[-–]) ?(?=\D)")
_SOUND = re.compile(r"\[[^\[\]]*\]|[(（][^()（）]{0,30}[)）]|[♪♫ ]+")
_NOT_LATIN = re.compile(r"[^\W\0-\u024f\u1e00-\u1eff]")
_PAUSE_SECONDS = 2
_PARAGRAPH_LENGTH = 600


class _Cue(NamedTuple):
    start: str
    end: str
    voice: str
    lines: list[str]


def describe_captions(text: str, warn: Warn) -> Description:
    header, *rest = _TIMING.split(text)
    if not rest and not header.lstrip().startswith("WEBVTT"):
        raise UnreadableError("It has no timings such as 00:00:01,000 --> 00:00:04,000, so it is not captions.")
    spoken = "\n".join(paragraph for track in _tracks(list(_cues(rest))) for paragraph in _paragraphs(track))
    fields = {name.lower(): value for name, value in _HEADER_FIELD.findall(header.partition("\n\n")[0])}
    return {SCHEMA.text: [spoken]} | crosswalk("captions").describe(fields.get, warn) if spoken else {}


def _cues(parts: list[str]) -> Iterator[_Cue]:
    for at in range(0, len(parts), 3):
        start, end, payload = parts[at : at + 3]
        # The next cue's number or name stands before its timing.
        payload = _COMMENT.sub("", _IDENTIFIER.sub("", payload) if at + 3 < len(parts) else payload)
        voice = None
        if "<" in payload or "\\" in payload:
            voice, payload = _VOICE.search(payload), _MARKUP.sub("", payload).replace("\\N", "\n")
        lines = map(one_line, filter(None, html.unescape(payload).split("\n")))
        if spoken := [line for line in lines if line and not _SOUND.fullmatch(line)]:
            yield _Cue(start, end, voice[1] if voice else "", spoken)


def _seconds(time: str) -> float:
    seconds = 0.0
    for part in time.replace(",", ".").split(":"):
        seconds = 60 * seconds + float(part)
    return seconds


def _tracks(cues: list[_Cue]) -> list[list[_Cue]]:
    """Bilingual captions say everything twice, in two scripts. Each language is to be read through by itself."""
    if 2 * sum(not "".join(cue.lines).isascii() for cue in cues) <= len(cues):
        return [cues]
    latin = [cue._replace(lines=[line for line in cue.lines if not _NOT_LATIN.search(line)]) for cue in cues]
    other = [cue._replace(lines=list(filter(_NOT_LATIN.search, cue.lines))) for cue in cues]
    in_both = sum(bool(one.lines and two.lines) for one, two in zip(latin, other, strict=True))
    return [other, latin] if 2 * in_both > len(cues) else [cues]


def _paragraphs(cues: list[_Cue]) -> Iterator[str]:
    lines: list[str] = []
    length, before = 0, _Cue("0", "0", "", [])
    for cue in (cue for cue in cues if cue.lines):
        paused = cue.start != before.end and _seconds(cue.start) - _seconds(before.end) >= _PAUSE_SECONDS
        new_voice = cue.voice not in ("", before.voice)
        for line in cue.lines if paused or new_voice else _not_yet_shown(before.lines, cue.lines):
            turn = _NEW_SPEAKER.match(line)
            at_rest = lines and (paused or length > _PARAGRAPH_LENGTH) and ends_sentence(lines[-1])
            # Automatic captions have no full stops.
            if lines and (turn or new_voice or at_rest or length > 4 * _PARAGRAPH_LENGTH):
                yield join_lines(lines)
                lines, length = [], 0
            lines.append(line[turn.end() :] if turn else line)
            length, paused, new_voice = length + len(line), False, False
        before = cue
    if lines:
        yield join_lines(lines)


def _not_yet_shown(before: list[str], lines: list[str]) -> list[str]:
    """Rolling captions repeat the last lines of the cue before, and may lengthen the very last."""
    if not before or not any(line.startswith(before[-1]) for line in lines):
        return lines
    for shared in range(min(len(before), len(lines), 8), 0, -1):
        if before[-shared:-1] == lines[: shared - 1] and f"{lines[shared - 1]} ".startswith(f"{before[-1]} "):
            return list(filter(None, [lines[shared - 1][len(before[-1]) + 1 :], *lines[shared:]]))
    return lines
