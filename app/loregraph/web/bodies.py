"""Reads and checks request bodies. By hand, since FastAPI allows an address only one kind of body."""

import json
from typing import Any, TypeVar

from fastapi import HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ValidationError

from loregraph.results import to_json
from loregraph.web.context import media_type_of

JSON, MULTIPART = "application/json", "multipart/form-data"
MOST_ITEMS = 1000
"""In one batch."""

Model = TypeVar("Model", bound=BaseModel)


async def json_body(request: Request) -> object:
    if media_type_of(request) != JSON:
        raise HTTPException(415, f"Send JSON, with the header Content-Type: {JSON}.")
    try:
        return json.loads(await request.body())
    except json.JSONDecodeError as error:
        raise RequestValidationError([{"loc": ("body", error.pos), "msg": f"Invalid JSON: {error.msg}"}]) from None
    except (ValueError, RecursionError):
        raise HTTPException(400, "The body is not in UTF-8, is nested too deeply, or has too long a number.") from None


def checked(model: type[Model], given: object, *, strict: bool) -> Model:
    """Unless `strict`, numbers may come as strings, as they do in forms."""
    try:
        return model.model_validate(given, strict=strict)
    except ValidationError as error:
        raise RequestValidationError([{**fault, "loc": ("body", *fault["loc"])} for fault in error.errors()]) from None


def described(schemas: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """For OpenAPI: a request body, from its JSON Schema for each media type."""

    def inlined(node: Any, definitions: dict[str, Any]) -> Any:
        if isinstance(node, list):
            return [inlined(part, definitions) for part in node]
        if not isinstance(node, dict):
            return node
        node = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else node
        return {key: inlined(value, definitions) for key, value in node.items() if key != "$defs"}

    content = {kind: {"schema": inlined(schema, schema.get("$defs", {}))} for kind, schema in schemas.items()}
    return {"requestBody": {"required": True, "content": content}}


def json_response(result: object) -> Response:
    # JSON can hold half a surrogate pair, which UTF-8 cannot: it goes back as the escape that it came as.
    return Response(to_json(result).encode(errors="backslashreplace"), media_type=JSON)
