"""What the addresses in a package point to."""

import posixpath
import re
from urllib.parse import unquote

from loregraph.ingest.cleaning import printable

_ABSOLUTE = re.compile(r"[a-z][a-z\d+.-]+://|//", re.IGNORECASE)
_FILE_BASE = re.compile(r"(?:\$|%24)(?:IMS|1EdTech)[-_]CC[-_]FILEBASE(?:\$|%24)/?", re.IGNORECASE)
# Canvas, Moodle and Open edX link to a part by its name or number, which the readers give it as an alias.
_ALIAS = re.compile(
    r"""\$WIKI_REFERENCE\$/(?:pages|wiki)/(?P<page>[^/?#]+)
      | (?:\$CANVAS_OBJECT_REFERENCE\$/\w+|/jump_to_id)/(?P<id>[^/?#]+)
      | \$@(?!COURSE)[A-Z\d]+VIEWBYID(?:CH)?\*(?P<number>\d+)""",
    re.VERBOSE,
)


def is_web_address(href: str) -> bool:
    return bool(_ABSOLUTE.match(href))


def paths_of(href: str, folder: str = "") -> list[str]:
    """The paths that an href may mean: as a URL, and as some tools write it, unescaped."""
    as_url = unquote(re.split("[?#]", href)[0]).replace("\\", "/")
    return [printable(posixpath.normpath(posixpath.join(folder, path).lstrip("/"))) for path in (as_url, href)]


def link_targets(href: str, origin: str) -> list[str]:
    """The paths and aliases that a link in the file `origin` may mean, likeliest first."""
    folder = posixpath.dirname(origin)
    if alias := _ALIAS.search(unquote(href)):
        return [f"wiki_content/{alias['page']}.html", f"#{alias['id'] or alias['number'] or alias['page']}"]
    if base := _FILE_BASE.search(href):
        # The standard means the file's own folder; Canvas means web_resources.
        return [path for start in (folder, "web_resources", "") for path in paths_of(href[base.end() :], start)]
    return paths_of(href.removeprefix("@@PLUGINFILE@@/"), folder)
