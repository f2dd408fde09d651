"""What a handler needs beside its parameters."""

from urllib.parse import parse_qs

from fastapi import HTTPException, Request

from loregraph.library import Library

FORM = "application/x-www-form-urlencoded"
_MOST_FIELDS = 1000


def library_of(request: Request) -> Library:
    """A plain call, since solving a FastAPI dependency costs more than most handlers do."""
    library: Library = request.app.state.library
    return library


def shareable(request: Request, message: str) -> str:
    """Where the library lies is the operator's business."""
    return message.replace(str(library_of(request).path), "the server’s folder")


def media_type_of(request: Request) -> str:
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


def utf8(data: bytes) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise HTTPException(400, "The request is not in UTF-8.") from None


def form_fields(encoded: bytes) -> dict[str, list[str]]:
    """Of a form or a query string. Starlette's reader would replace bytes that are not UTF-8, and change a query."""
    try:
        return parse_qs(utf8(encoded), keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
    except ValueError:
        raise HTTPException(400, f"The parameters are not in UTF-8, or are more than {_MOST_FIELDS:,}.") from None
