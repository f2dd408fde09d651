"""The browser's pages. Handlers that are not async run in threads, since Library blocks."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool

from loregraph.errors import NotFoundError, UsageError
from loregraph.library import Library
from loregraph.results import Node, Tag, Tree
from loregraph.web import lookups
from loregraph.web.context import form_fields, library_of, shareable
from loregraph.web.hierarchy import Branch, branches, in_a_scheme, opened_along, paths_to
from loregraph.web.paging import Page
from loregraph.web.rendering import render

_ITEMS_A_PAGE = 25
_LABELS_A_PAGE = 120
_BRANCH_WIDTH = 30
_MOST_CARDS = 24
_CARD_WIDTH = 8

router = APIRouter(include_in_schema=False)


def _page(path: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return router.api_route(path, methods=["GET", "HEAD"])


@_page("/")
def home(request: Request) -> Response:
    library = library_of(request)
    if not library.exists:
        return render(request, "welcome.html")
    tree, status = library.taxonomy(), library.status()
    return render(
        request,
        "home.html",
        totals={name: int(count) for name, count in library.select("overview")[0].items()}
        | {"labels": len(tree.nodes)},
        sources=[source for source in status.sources if not source.private],
        notes=[note for enricher in status.enrichers for note in enricher.notes],
        is_stale=any(enricher.state == "out of date" for enricher in status.enrichers),
        schemes=[(scheme, _first_levels(tree, scheme.top)) for scheme in tree.schemes],
    )


def _first_levels(tree: Tree, top: list[str]) -> list[Branch]:
    """Two levels for a scheme with a few broad labels, and the start of the first for any other."""
    if len(top) > _MOST_CARDS or not all(tree.nodes[iri].children for iri in top):
        return branches(tree, top[:_BRANCH_WIDTH])
    return [Branch(tree.nodes[iri], branches(tree, tree.nodes[iri].children[:_CARD_WIDTH])) for iri in top]


@_page("/scheme")
def scheme(request: Request, iri: str, page: int = 1) -> Response:
    tree = library_of(request).taxonomy()
    found = next((scheme for scheme in tree.schemes if scheme.iri == iri), None)
    if found is None:
        raise NotFoundError(f"There is no scheme “{iri}”.")
    shown = Page(page, _LABELS_A_PAGE, len(found.top))
    return render(request, "scheme.html", scheme=found, page=shown, top=branches(tree, shown.of(found.top)))


@_page("/branch")
def branch(request: Request, iri: str) -> Response:
    """The fragment that tree.js puts into a branch when it is opened."""
    library = library_of(request)
    tree = library.taxonomy()
    node = _node(library, tree, iri)
    return render(request, "branch.html", branch=Branch(node, branches(tree, node.children[:_BRANCH_WIDTH])))


@_page("/concept")
def concept(request: Request, iri: str, page: int = 1, narrower: int = 1) -> Response:
    library = library_of(request)
    tree = library.taxonomy()
    node = _node(library, tree, iri)
    paths = paths_to(iri, lambda at: tree.nodes.get(at, node).parents)
    in_scheme, path = in_a_scheme(tree, paths)
    item_page = Page(page, _ITEMS_A_PAGE, node.items)
    narrower_page = Page(narrower, _LABELS_A_PAGE, len(node.children), "narrower")
    try:
        rules = library.rules(iri)
    except NotFoundError:
        rules = []
    return render(
        request,
        "concept.html",
        node=node,
        scheme=in_scheme,
        outline=opened_along(tree, in_scheme.top, path, _BRANCH_WIDTH) if in_scheme else [],
        paths=[[tree.nodes[step] for step in path[:-1]] for path in paths],
        narrower=[tree.nodes[child] for child in narrower_page.of(node.children)],
        narrower_page=narrower_page,
        senses=lookups.sense_chains(library, iri),
        rules=sorted(
            rules,
            key=lambda rule: (rule.kind not in ("name", "weighted"), -(rule.confidence or 1), -(rule.support or 0)),
        ),
        items=lookups.item_previews(library, item_page, iri),
        item_page=item_page,
    )


def _node(library: Library, tree: Tree, iri: str) -> Node:
    return tree.nodes.get(iri) or lookups.loose_concept(library, iri)


@_page("/items")
def items(request: Request, page: int = 1) -> Response:
    library = library_of(request)
    shown = Page(page, _ITEMS_A_PAGE, lookups.item_count(library))
    return render(request, "items.html", page=shown, items=lookups.item_previews(library, shown))


@_page("/item")
def item(request: Request, iri: str = "", id: str = "", label: str = "") -> Response:
    if not (iri or id):
        raise UsageError("Say which item, by its iri or its id.")
    library = library_of(request)
    found = library.item(iri or id)
    return render(request, "item.html", item=found, chosen=label, places=lookups.places(library, found.iri))


@router.api_route("/classify", methods=["GET", "HEAD", "POST"])
async def classify(request: Request) -> Response:
    fields = form_fields(await request.body() if request.method == "POST" else request.scope["query_string"])
    title, text, label = (fields.get(name, [""])[0] for name in ("title", "text", "label"))
    return await run_in_threadpool(_classified, request, title, text.replace("\r\n", "\n"), label)


def _classified(request: Request, title: str, text: str, chosen: str) -> Response:
    tags: list[Tag] | None = None
    refusal = ""
    library = library_of(request)
    if not library.exists:
        refusal = "There is no library yet. Make one with `loregraph build PATH`."
    elif text.strip() or title.strip():
        try:
            tags = library.classify_text(text, title)
        except UsageError as error:
            # Shown beside the form, so that what was typed is not lost.
            refusal = shareable(request, str(error))
    elif request.method == "POST":
        refusal = "Type or paste some text first."
    response = render(request, "classify.html", title=title, text=text, tags=tags, chosen=chosen, refusal=refusal)
    response.status_code = 400 if refusal and request.method == "POST" else 200
    return response
