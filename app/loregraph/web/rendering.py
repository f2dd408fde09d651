"""Fills in the templates, which escape every value."""

from importlib.metadata import version
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from loregraph.web.highlighting import paragraphs, pieces


def _link(path: str, **parameters: object) -> str:
    """Users' IRIs are only ever parameters of our own paths, so none can be a javascript: link."""
    query = urlencode({name: value for name, value in parameters.items() if value is not None}, safe=":/")
    return f"{path}?{query}" if query else path


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


_templates = Environment(
    loader=PackageLoader("loregraph.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"link": _link, "pieces": pieces, "paragraphs": paragraphs, "version": version("loregraph")}
_templates.filters |= {"counted": _counted, "number": "{:,}".format, "percent": "{:.0%}".format}


def render(request: Request, template: str, /, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(values, path=request.scope["path"]))
