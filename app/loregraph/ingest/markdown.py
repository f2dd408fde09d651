"""Reads Markdown and MDX, with YAML front matter."""

import json
import re

from loregraph.errors import UnreadableError
from loregraph.ingest.cleaning import printable
from loregraph.ingest.crosswalk import Description, crosswalk
from loregraph.ingest.dates import iso_date
from loregraph.ingest.html import describe_fragment
from loregraph.ingest.reading import Warn

# It starts with a key or a comment; otherwise the dashes are a horizontal rule.
_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n((?=\s*(?:#|[^\n:]{1,40}:)).*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
# People write "title: Lesson 1: Acids", which YAML wants quoted.
_COLON_IN_VALUE = re.compile(r"^(\w+:[ ]+)(\w[^\n]*:[ ][^\n]*)$", re.MULTILINE)
_SITE_MARKUP = re.compile(
    r"""^[ ]*:{3,}.*$                                # fences of Pandoc and Docusaurus
      | ^import[ ].*[ ]from[ ]['"].*$                # imports of MDX
      | ^[ ]*<[A-Z][a-z]\w*\s[^<>]*=\{[^<>]*>        # MDX components that are not valid HTML
      | \{%[^{}\n]*%\}                               # Liquid tags
      | \{(?::[ ]?[.\#]|\#)[\w-]+[^{}\n]*\}          # attributes of kramdown and Pandoc
    """,
    re.MULTILINE | re.VERBOSE,
)
_FOOTNOTE_MARK = re.compile(r'<sup class="footnote-[\w-]+">(?:<a [^<>]*>)?\d+(?:</a>)?</sup>')


def describe_markdown(text: str, warn: Warn) -> Description:
    metadata, body = split_front_matter(text, warn)
    return describe_fragment(render_markdown(body)) | metadata


def split_front_matter(text: str, warn: Warn) -> tuple[Description, str]:
    if block := _FRONT_MATTER.match(text):
        fields = _parse_yaml(block[1], first_line=text.count("\n", 0, block.start(1)) + 1)
        if isinstance(fields, dict):
            stated = {key: _plain(key, value) for key, value in fields.items() if value not in ("null", "~")}
            return crosswalk("front-matter").describe_mapping(stated, warn), text[block.end() :]
    return {}, text


def render_markdown(text: str) -> str:
    from pyromark import Options, html

    extensions = Options.ENABLE_TABLES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_FOOTNOTES
    return _FOOTNOTE_MARK.sub("", html(_SITE_MARKUP.sub("", printable(text)), options=extensions))


def _plain(key: str, value: object) -> object:
    """Sites give an author or a licence as a table with a name, and a date as code to run."""
    if isinstance(value, list):
        return [_named(part) for part in value if not isinstance(part, list)]
    return None if key.lower().startswith("date") and not iso_date(str(value)) else _named(value)


def _named(value: object) -> object:
    if isinstance(value, dict):
        return next((value[field] for field in ("name", "text", "url") if isinstance(value.get(field), str)), None)
    return value


def _parse_yaml(text: str, first_line: int) -> object:
    import yaml

    try:
        # The base loader keeps every value a string: "language: no" is Norwegian, and "title: 1.10" is not 1.1.
        return yaml.load(_COLON_IN_VALUE.sub(_quoted, text), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise UnreadableError(f"Line {line} of the front matter is not valid YAML: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise UnreadableError("The front matter holds a control character, which YAML forbids.") from error


def _quoted(line: re.Match[str]) -> str:
    return f"{line[1]}{json.dumps(line[2].rstrip(), ensure_ascii=False)}"
