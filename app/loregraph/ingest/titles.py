"""Tells a document's real title from what a program left in its place, and keeps track of guessed ones."""

import re

from loregraph.ingest.crosswalk import Description
from loregraph.store.terms import LG, SCHEMA

_LONGEST_FIRST_LINE = 100
_PLACEHOLDER = re.compile(
    r"""(?: untitled | unnamed | no[ ]title | no[ ]slide[ ]title | unknown | none | null | default | blank | title | new
          | (?:new[ ]|untitled[ ]|blank[ ]|word[ ])?(?:document|page|presentation|notebook) | slide | layout
          | (?:insert[ ]|your[ ])?(?:presentation|document|page)?[ ]?title(?:[ ]goes)?(?:[ ]here)?
          | click[ ]to[ ](?:add|edit)[ ].*
          | ohne[ ]titel | unbenannt(?:es[ ]dokument)? | (?:document[ ])?sans[ ](?:titre|nom)
          | (?:documento[ ])?sin[ ]título
          | senza[ ]titolo | sem[ ]título | naamloos | без[ ]названия | 無題 | 无标题 | 제목[ ]없음
          | folie | diapositiv[aeo] | dia | bild | lysbilde | слайд | スライド | 幻灯片 | 슬라이드
          | do[ck]umento? | präsentation | présentation | presentación
          | (?:pr[äée]senta\w+|apresenta\w+|презентация)[ ](?:(?:standard[ ])?d[eio][ ])?powerpoint
          | (?:microsoft[ ])?powerpoint[ -](?:pr[äée]senta\w+|esitys|プレゼンテーション|演示文稿|프레젠테이션)
        )[ _-]?\d*
      | microsoft[ ](?:office[ ])?(?:word|powerpoint|excel)[ ]-[ ].*
      | [\W_]*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FILE_OR_TEMPLATE = re.compile(
    r"""\.(?:do[ct][xm]?|p[po][ts]x?|xlsx?|od[tp]|pdf|rtf|txt|tex|dvi|e?ps|indd|qxd|key|pages|[rq]?md|ipynb|x?html?)$
      | ^[a-z]:\\ | ^file:/ | ^\S*(?:_|-\S*-)\S*$
      | ^(?:template|vorlage|plantilla|modèle)\b | (?:template|vorlage|office[ ]theme)[ \d.v]*$
    """,
    re.IGNORECASE | re.VERBOSE,
)

_LEFT_BY_PROGRAMS = {
    SCHEMA.author: re.compile(
        r"(?:(?:microsoft office |windows )?user|admin(?:istrator)?|owner|author|unknown|anonymous|python-\w+)$", re.I
    ),
    SCHEMA.description: re.compile(r"template for |generated (?:by|using|with) \S+$|unspecified$", re.I),
}


class Inferred(str):
    """A value that nobody stated. The mark is on the value, so it goes when a stated value takes its place."""

    __slots__ = ()


def inferred_title(title: str) -> Description:
    return {SCHEMA.name: [Inferred(title)]} if title else {}


def with_marks(description: Description) -> Description:
    inferred = [predicate for predicate, values in description.items() if values and isinstance(values[0], Inferred)]
    return description | {LG.inferred: inferred} if inferred else description


def opening_title(text: str) -> str:
    """The first line, if it looks like a title."""
    first, _, rest = text.partition("\n")
    return first if rest and len(first) <= _LONGEST_FIRST_LINE and not first.endswith((".", ",", ";", ":")) else ""


def titled_text(title: str, text: str) -> Description:
    return inferred_title(title) | {SCHEMA.text: [text]} if text else {}


def with_embedded(content: Description, metadata: Description) -> Description:
    """Embedded metadata outranks what was inferred from the content, unless it misleads."""
    title, text = (source.get(key, [""])[0] for source, key in ((metadata, SCHEMA.name), (content, SCHEMA.text)))
    # A lesson may really be about "__init__" or "The Class Template", but then its opening says so.
    misleads = _PLACEHOLDER.fullmatch(title) or (_FILE_OR_TEMPLATE.search(title[-300:]) and title not in text[:300])
    unused = {SCHEMA.name} if misleads else set()
    unused.update(key for key, pattern in _LEFT_BY_PROGRAMS.items() if pattern.match(metadata.get(key, [""])[0]))
    return content | {predicate: values for predicate, values in metadata.items() if predicate not in unused}
