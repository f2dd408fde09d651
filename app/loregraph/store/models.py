"""Fitted models as arrays and JSON. Nothing is pickled, so opening a library runs no code from it."""

import io
import json
import zipfile
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

from loregraph.errors import StorageError

Model = TypeVar("Model")

_PLAIN_FIELDS = "fields.json"
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(model: Any) -> bytes:
    """A dataclass whose fields are arrays, CSR matrices or JSON values. Equal models give equal bytes."""
    return _pack_fields({field.name: getattr(model, field.name) for field in fields(model)})


def are_alike(one: Any, other: Any) -> bool:
    """Whether two models differ at most in fields declared with `compare=False`."""
    names = [field.name for field in fields(one) if field.compare]
    return _pack_fields({n: getattr(one, n) for n in names}) == _pack_fields({n: getattr(other, n) for n in names})


def _pack_fields(values: dict[str, Any]) -> bytes:
    plain, arrays = {}, {}
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            arrays[name] = value
        elif hasattr(value, "indptr"):
            arrays |= {f"{name}/{part}": np.asarray(getattr(value, part)) for part in _SPARSE_PARTS}
        else:
            plain[name] = value
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_PLAIN_FIELDS), json.dumps(plain))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(name), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return buffer.getvalue()


def unpack(model_type: type[Model], packed: bytes) -> Model:
    try:
        return model_type(**_unpack_fields(packed))
    except (zipfile.BadZipFile, ValueError, KeyError, TypeError, AttributeError, EOFError) as error:
        raise StorageError(
            f"The stored {model_type.__name__} is damaged, or from another version: {error}. Run `loregraph build`."
        ) from error


def _unpack_fields(packed: bytes) -> dict[str, Any]:
    from scipy.sparse import csr_array

    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        values: dict[str, Any] = json.loads(archive.read(_PLAIN_FIELDS))
        for name in archive.namelist()[1:]:
            values[name] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
    for name in [name.removesuffix("/indptr") for name in values if name.endswith("/indptr")]:
        data, indices, indptr, shape = (values.pop(f"{name}/{part}") for part in _SPARSE_PARTS)
        values[name] = csr_array((data, indices, indptr), shape=tuple(shape))
        values[name].check_format(full_check=True)
    return values
