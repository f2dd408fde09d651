"""Fitted models as arrays and JSON. Nothing is pickled, so opening a library runs no code from it."""

import io
import json
import zipfile
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np

Model = TypeVar("Model")

_PLAIN_FIELDS = "fields.json"
_SPARSE_PARTS = ("data", "indices", "indptr", "shape")


def pack(model: Any) -> bytes:
    """A dataclass whose fields are arrays, CSR matrices or JSON values. Equal models give equal bytes."""
    plain, arrays = {}, {}
    for name, value in ((field.name, getattr(model, field.name)) for field in fields(model)):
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
    from scipy.sparse import csr_array

    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        values = json.loads(archive.read(_PLAIN_FIELDS))
        for name in archive.namelist()[1:]:
            values[name] = np.load(io.BytesIO(archive.read(name)), allow_pickle=False)
    for name in [name.removesuffix("/indptr") for name in values if name.endswith("/indptr")]:
        data, indices, indptr, shape = (values.pop(f"{name}/{part}") for part in _SPARSE_PARTS)
        values[name] = csr_array((data, indices, indptr), shape=tuple(shape))
        values[name].check_format()
    return model_type(**values)
