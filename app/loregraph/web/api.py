"""The JSON API."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field

from loregraph.errors import UsageError
from loregraph.results import Tag, to_json
from loregraph.web.context import library_of

router = APIRouter()


class TextToClassify(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str = Field("", description="Either of text and title is enough.")
    title: str = ""
    language: str | None = Field(None, description="A language tag, such as en.")
    limit: int = Field(10, ge=1, description="The most labels to give.")
    threshold: float = Field(0, ge=0, le=1, description="The lowest score to give.")
    scheme: str | None = Field(None, description="The name or IRI of the one scheme whose labels are wanted.")


@dataclass
class Labels:
    labels: list[Tag]


@router.api_route("/health", methods=["HEAD"], include_in_schema=False)
@router.get("/health")
async def health() -> dict[str, str]:
    """Answers whenever the server runs, whatever the library holds."""
    return {"status": "ok"}


@router.post("/api/classify", response_model=Labels)
async def classify(request: Request, given: TextToClassify) -> Response:
    """The labels of a text, best first, each with its evidence. Nothing is stored."""
    if not (given.text.strip() or given.title.strip()):
        raise UsageError('There is nothing to classify. Give a "text" or a "title".')
    record = {"text": given.text, "title": given.title, "language": given.language}

    def answer() -> bytes:
        (item,) = library_of(request).classify_records(
            [record], scheme=given.scheme, limit=given.limit, threshold=given.threshold
        )
        # JSON can hold half a surrogate pair, which UTF-8 cannot: it goes back as the escape that it came as.
        return to_json(Labels(item.labels)).encode(errors="backslashreplace")

    return Response(await run_in_threadpool(answer), media_type="application/json")
