"""Annif's REST API. Each concept scheme is a project, with a vocabulary of the same id."""

import json
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic import BaseModel, Field, RootModel

from loregraph.errors import NotFoundError, UsageError
from loregraph.library import Library
from loregraph.results.evaluation import SchemeDetails
from loregraph.web.access import require_token
from loregraph.web.bodies import JSON, MOST_ITEMS, MULTIPART, checked, described, json_body, json_response
from loregraph.web.context import FORM, form_fields, library_of, media_type_of

PREFIX = "/v1"

router = APIRouter(prefix=PREFIX, tags=["Annif"])


class Parameters(BaseModel):
    limit: int = Field(10, ge=0, le=2**31 - 1)
    threshold: float = Field(0, ge=0, le=1)
    language: str | None = Field(None, description="Of the labels.")


class SuggestForm(Parameters):
    text: str
    metadata_title: str = ""


class Metadata(BaseModel):
    title: str = ""


class Document(BaseModel):
    text: str
    document_id: str | None = None
    metadata: Metadata = Metadata()

    @property
    def record(self) -> dict[str, object]:
        return {"title": self.metadata.title, "text": self.text}

    @property
    def has_words(self) -> bool:
        return any(map(str.isalnum, self.metadata.title + self.text))


class Batch(BaseModel):
    documents: list[Document] = Field(max_length=MOST_ITEMS)


class Subject(BaseModel):
    uri: str = Field(pattern=r'^[A-Za-z][A-Za-z0-9+.-]*:[^\s<>"{}|\\^`]+$')


class IndexedDocument(Document):
    subjects: list[Subject]


class Lesson(RootModel[list[IndexedDocument]]):
    pass


class LanguageQuestion(BaseModel):
    text: str
    languages: list[str] = Field(min_length=1)


@router.get("", include_in_schema=False)
@router.get("/")
def information() -> dict[str, str]:
    return {"title": "Loregraph's Annif REST API", "version": version("loregraph")}


@router.get("/vocabs")
def vocabularies(request: Request) -> Response:
    return json_response({"vocabs": list(map(_vocabulary, _schemes(library_of(request))))})


@router.get("/projects")
def projects(request: Request) -> Response:
    return json_response({"projects": list(map(_project, _schemes(library_of(request))))})


@router.get("/projects/{project_id}")
def project(request: Request, project_id: str) -> Response:
    return json_response(_project(_scheme(library_of(request), project_id)))


@router.post(
    "/projects/{project_id}/suggest",
    openapi_extra=described(dict.fromkeys((FORM, MULTIPART, JSON), SuggestForm.model_json_schema())),
)
async def suggest(request: Request, project_id: str) -> Response:
    given = checked(SuggestForm, await _fields(request), strict=False)
    document = Document(text=given.text, metadata=Metadata(title=given.metadata_title))
    (results,) = await run_in_threadpool(_suggestions, library_of(request), project_id, [document], given)
    return json_response({"results": results})


@router.post("/projects/{project_id}/suggest-batch")
def suggest_batch(
    request: Request, project_id: str, batch: Batch, parameters: Annotated[Parameters, Query()]
) -> Response:
    found = zip(
        batch.documents, _suggestions(library_of(request), project_id, batch.documents, parameters), strict=True
    )
    return json_response([{"document_id": document.document_id, "results": results} for document, results in found])


@router.post(
    "/projects/{project_id}/learn", status_code=204, openapi_extra=described({JSON: Lesson.model_json_schema()})
)
async def learn(request: Request, project_id: str) -> None:
    """Stores the documents as a source, which the next build learns from. It needs the server's token."""
    require_token(request)
    documents = checked(Lesson, await json_body(request), strict=False).root
    await run_in_threadpool(_store, library_of(request), project_id, documents)


@router.post("/detect-language")
def detect_language(question: LanguageQuestion) -> Response:
    shares = Library.detect_language(question.text, question.languages)
    return json_response({"results": [{"language": language, "score": score} for language, score in shares.items()]})


async def _fields(request: Request) -> object:
    if media_type_of(request) == JSON:
        return await json_body(request)
    if media_type_of(request) == MULTIPART:
        async with request.form(max_files=0) as form:
            return dict(form)
    return {name: values[-1] for name, values in form_fields(await request.body()).items()}


def _schemes(library: Library) -> list[SchemeDetails]:
    try:
        return library.schemes()
    except NotFoundError:
        return []


def _scheme(library: Library, project_id: str) -> SchemeDetails:
    schemes = {scheme.id: scheme for scheme in _schemes(library)}
    if project_id not in schemes:
        raise NotFoundError(f"Project '{project_id}' not found. There are: {', '.join(schemes) or 'none'}.")
    return schemes[project_id]


def _vocabulary(scheme: SchemeDetails) -> dict[str, object]:
    return {"vocab_id": scheme.id, "languages": sorted(scheme.label_languages), "size": scheme.size, "loaded": True}


def _project(scheme: SchemeDetails) -> dict[str, object]:
    return {
        "project_id": scheme.id,
        "name": scheme.label,
        "language": scheme.language,
        "backend": {"backend_id": "loregraph"},
        "vocab": _vocabulary(scheme),
        "vocab_language": scheme.label_languages[0],
        "is_trained": scheme.is_trained,
        "modification_time": scheme.modified,
    }


def _suggestions(
    library: Library, project_id: str, documents: list[Document], wanted: Parameters
) -> list[list[dict[str, object]]]:
    scheme = _scheme(library, project_id)
    language = wanted.language or scheme.label_languages[0]
    if language.lower() not in scheme.label_languages:
        known = ", ".join(scheme.label_languages)
        raise UsageError(f'language "{language}" not supported by vocabulary, which has: {known}.')
    if not scheme.is_trained:
        raise HTTPException(503, f"Project '{project_id}' is not trained. Run `loregraph build`.")
    # Annif answers an empty text, or a limit of 0, with no results.
    records = {at: document.record for at, document in enumerate(documents) if document.has_words and wanted.limit}
    results: list[list[dict[str, object]]] = [[] for _ in documents]
    if records:
        found = library.classify_records(
            records.values(),
            scheme=scheme.iri,
            limit=wanted.limit,
            threshold=wanted.threshold,
            label_language=language.lower(),
            evidence=False,
        )
        for at, item in zip(records, found, strict=True):
            results[at] = [
                {"uri": tag.iri, "label": tag.label, "notation": scheme.notations.get(tag.iri), "score": tag.score}
                for tag in item.labels
            ]
    return results


def _store(library: Library, project_id: str, documents: list[IndexedDocument]) -> None:
    scheme = _scheme(library, project_id)
    if empty := [number for number, document in enumerate(documents, 1) if not document.has_words]:
        raise UsageError(f"Document {empty[0]} has no text. Nothing was stored.")
    if not documents:
        return
    rows = (d.record | {"id": d.document_id, "subjects": [f"<{s.uri}>" for s in d.subjects]} for d in documents)
    lines = "\n".join(map(json.dumps, rows)).encode()
    with TemporaryDirectory(prefix="loregraph-learn-") as folder:
        file = Path(folder, "documents.jsonl")
        file.write_bytes(lines)
        # Named by content, so that a request which is sent again stores nothing twice.
        report = library.add(file, name=f"learn-{scheme.id}-{sha256(lines).hexdigest()[:16]}")
    if report.refused:
        raise UsageError(report.refused[0].cause)
