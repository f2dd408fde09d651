"""The process that evaluates users' SPARQL on one snapshot: `python -m loregraph.store.worker PATH SECONDS MB`.

It reads one JSON request a line. Each reply is a line of JSON, then `size` bytes.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, QueryResultsFormat, QueryTriples, RdfFormat, Store

from loregraph.errors import NotAcceptableError, UsageError
from loregraph.store import guard, updates
from loregraph.store.terms import PREFIXES

_TABLE_FORMATS = [QueryResultsFormat.JSON, QueryResultsFormat.XML, QueryResultsFormat.CSV, QueryResultsFormat.TSV]
_GRAPH_FORMATS = [RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML, RdfFormat.JSON_LD]


Evaluate = Callable[[Store, dict[str, Any]], Any]


def evaluate_stored(store: Store, request: dict[str, Any]) -> Any:
    dataset: dict[str, Any] = {}
    if request["default"] or request["named"]:
        dataset["default_graph"] = [NamedNode(graph) for graph in request["default"]]
        dataset["named_graphs"] = [NamedNode(graph) for graph in request["named"]]
    return store.query(request["text"], prefixes=PREFIXES, **dataset)


def answer_query(store: Store, request: dict[str, Any], evaluate: Evaluate) -> tuple[str, bytes]:
    guard.check(request["text"], lambda text: Store().query(text, prefixes=PREFIXES))
    result = evaluate(store, request)
    formats: list[Any] = _GRAPH_FORMATS if isinstance(result, QueryTriples) else _TABLE_FORMATS
    offered = {form.media_type.partition(";")[0]: form for form in formats}
    for media_type in request["accept"]:
        if media_type in offered:
            return media_type, result.serialize(format=offered[media_type])
    raise NotAcceptableError(f"This form of query is answered as one of: {', '.join(offered)}.")


def try_update(store: Store, request: dict[str, Any]) -> tuple[str, bytes]:
    guard.check(request["text"], lambda text: Store().update(text, prefixes=PREFIXES))
    return "application/json", json.dumps(updates.changes(store, request["text"], Path(request["scratch"]))).encode()


def _reply(store: Store, request: dict[str, Any], evaluate: Evaluate) -> tuple[dict[str, Any], bytes]:
    try:
        media_type, content = (
            try_update(store, request) if "scratch" in request else answer_query(store, request, evaluate)
        )
    except SyntaxError as error:
        return {"refused": f"The query is not valid SPARQL: {guard.brief(error)}"}, b""
    except NotAcceptableError as error:
        return {"unacceptable": str(error)}, b""
    except (UsageError, ValueError, RuntimeError) as error:
        return {"refused": str(error)}, b""
    except OSError as error:
        return {"stopped": f"The query cache cannot be used: {error}. It is safe to delete the cache folder."}, b""
    return {"media_type": media_type}, content


def _limit_memory(megabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (megabytes << 20, megabytes << 20))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _end_after(seconds: float) -> None:
    """The parent stops a slow query; this stops it if the parent has died. Zero cancels."""
    if sys.platform != "win32":
        import signal

        signal.setitimer(signal.ITIMER_REAL, seconds)


def serve(evaluate: Evaluate) -> None:
    store, seconds, megabytes = Store.read_only(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3])
    _limit_memory(megabytes)
    for line in sys.stdin.buffer:
        _end_after(seconds + 2)
        header, content = _reply(store, json.loads(line), evaluate)
        _end_after(0)
        sys.stdout.buffer.writelines((json.dumps({**header, "size": len(content)}).encode(), b"\n", content))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    serve(evaluate_stored)
