"""Fitted models as arrays and JSON. Nothing is pickled, so opening a library runs no code from it."""

import io
import json
import zipfile
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import cache
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from loregraph.errors import StorageError

Model = TypeVar("Model")

_PLAIN_FIELDS = "fields.json"
_ARRAY, _SPARSE = "$array", "$csr"


def pack(model: Any) -> bytes:
    """A dataclass whose fields are arrays, CSR matrices, JSON values or such dataclasses; equal ones pack alike."""
    return _pack_fields({field.name: getattr(model, field.name) for field in fields(model)})


def are_alike(one: Any, other: Any) -> bool:
    """Whether two models differ at most in fields declared with `compare=False`."""
    names = [field.name for field in fields(one) if field.compare]
    return _pack_fields({n: getattr(one, n) for n in names}) == _pack_fields({n: getattr(other, n) for n in names})


def _pack_fields(values: dict[str, Any]) -> bytes:
    arrays: list[Any] = []

    def refer(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays.append(value)
            return {_ARRAY: len(arrays) - 1}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, set):
            return sorted(value)
        if hasattr(value, "indptr"):
            return {_SPARSE: [value.data, value.indices, value.indptr, list(map(int, value.shape))]}
        return {field.name: getattr(value, field.name) for field in fields(value)}

    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_PLAIN_FIELDS), json.dumps(values, default=refer))
        for number, array in enumerate(arrays):
            with archive.open(zipfile.ZipInfo(f"{number}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def unpack(model_type: type[Model], packed: bytes) -> Model:
    try:
        model: Model = (_reviver(model_type) or model_type)(_unpack_fields(packed))  # type: ignore[arg-type, call-arg]
    except (zipfile.BadZipFile, ValueError, KeyError, TypeError, AttributeError, EOFError) as error:
        raise StorageError(
            f"The stored {model_type.__name__} is damaged, or from another version: {error}. Run `loregraph build`."
        ) from error
    return model


def _unpack_fields(packed: bytes) -> Any:
    from scipy.sparse import csr_array

    def resolve(value: dict[str, Any]) -> Any:
        if _ARRAY in value:
            return np.load(io.BytesIO(archive.read(f"{value[_ARRAY]}.npy")), allow_pickle=False)
        if _SPARSE in value:
            matrix = csr_array(tuple(value[_SPARSE][:3]), shape=tuple(value[_SPARSE][3]))
            matrix.check_format(full_check=True)
            return matrix
        return value

    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return json.loads(archive.read(_PLAIN_FIELDS), object_hook=resolve)


@cache
def _reviver(annotation: Any) -> Callable[[Any], Any] | None:
    """Rebuilds the dataclasses, tuples and sets that the annotation names. None if JSON gives the value as it is."""
    if is_dataclass(annotation) and isinstance(annotation, type):
        hints = get_type_hints(annotation).items()
        revivers = {name: revive for name, hint in hints if (revive := _reviver(hint))}
        return lambda value: annotation(**value | {n: revive(value[n]) for n, revive in revivers.items() if n in value})
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin in (tuple, set):
        member = _reviver(parts[0]) if origin is set else None
        return (lambda value: set(map(member, value))) if member else origin
    if origin not in (list, dict, Union, UnionType) or not (inner := _reviver(parts[origin is dict])):
        return None
    if origin is list:
        return lambda value: list(map(inner, value))
    if origin is dict:
        return lambda value: {key: inner(part) for key, part in value.items()}
    return lambda value: None if value is None else inner(value)
