"""The JSON API."""

from dataclasses import dataclass

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, ConfigDict, Field
from starlette.datastructures import UploadFile

from loregraph.errors import UsageError
from loregraph.library import ClassifyOptions
from loregraph.results import Classification, Tag
from loregraph.web.bodies import JSON, MOST_ITEMS, MULTIPART, checked, described, json_body, json_response
from loregraph.web.context import library_of, media_type_of
from loregraph.web.uploads import classify_upload

router = APIRouter()


class Choice(BaseModel):
    model_config = ConfigDict(extra="forbid")

    limit: int = Field(10, ge=1, description="The most labels for an item.")
    threshold: float | None = Field(None, ge=0, le=1, description="The lowest score. Each scheme has its own.")
    scheme: str | None = Field(None, description="The name or IRI of the one scheme whose labels are wanted.")
    label_language: str | None = Field(None, description="The language to name labels in, such as fi.")
    without: list[str] = Field(
        default_factory=list, max_length=MOST_ITEMS, description="Labels to leave out, with everything below them."
    )

    def options(self) -> ClassifyOptions:
        return {
            "limit": self.limit,
            "threshold": self.threshold,
            "scheme": self.scheme,
            "label_language": self.label_language,
            "without": self.without,
        }


class Text(BaseModel):
    model_config = ConfigDict(extra="forbid")

    text: str = Field("", description="Either of text and title is enough.")
    title: str = ""
    language: str | None = Field(None, description="A language tag, such as en.")


class Item(Text):
    id: str | int | None = Field(None, description="Without one, an item gets its number in the batch.")


class ToClassify(Choice, Text):
    items: list[Item] | None = Field(None, max_length=MOST_ITEMS, description="A batch, in place of one text.")


@dataclass
class Labels:
    labels: list[Tag]


@dataclass
class Items:
    items: list[Classification]


def _bodies() -> dict[str, object]:
    upload = Choice.model_json_schema()
    upload["required"] = ["file"]
    upload["properties"]["file"] = {"type": "string", "format": "binary"}
    return described({JSON: ToClassify.model_json_schema(), MULTIPART: upload})


@router.api_route("/health", methods=["HEAD"], include_in_schema=False)
@router.get("/health")
async def health() -> dict[str, str]:
    """Answers whenever the server runs, whatever the library holds."""
    return {"status": "ok"}


@router.post("/api/classify", response_model=Labels | Items, openapi_extra=_bodies())
async def classify(request: Request) -> Response:
    """The labels of a text, a batch or a file, best first, each with its evidence. Nothing is stored."""
    if media_type_of(request) == MULTIPART:
        return await _classify_file(request)
    given = checked(ToClassify, await json_body(request), strict=True)
    has_text = bool(given.text.strip() or given.title.strip())
    if given.items is None and not has_text:
        raise UsageError('There is nothing to classify. Give a "text", a "title" or "items".')
    if given.items is not None and has_text:
        raise UsageError('Give either one text or "items", not both.')
    texts: list[Text] = [given] if given.items is None else list(given.items)
    records = [vars(text) | {"language": text.language or given.language} for text in texts]

    def answer() -> Response:
        found = library_of(request).classify_records(records, **given.options())
        return json_response(Labels(found[0].labels) if given.items is None else Items(found))

    return await run_in_threadpool(answer)


async def _classify_file(request: Request) -> Response:
    async with request.form(max_files=1) as form:
        file = form.get("file")
        if not isinstance(file, UploadFile):
            raise UsageError('Send the file in a part called "file", with its name.')
        name, data = file.filename or "", await file.read()
        # A browser sends the fields that were left empty too.
        fields = {key: value for key, value in form.items() if key != "file" and value}
        choice = checked(Choice, fields | {"without": list(filter(None, form.getlist("without")))}, strict=False)
    library = library_of(request)
    return await run_in_threadpool(lambda: json_response(classify_upload(library, name, data, **choice.options())))
