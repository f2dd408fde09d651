"""Sentence embeddings, from the optional extra `semantic`."""

import os
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from loregraph.errors import ModelError, UsageError
from loregraph.text.tokens import Array

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
"""On the Hugging Face hub. It knows English only."""

_TOKENISER, _NETWORK = "tokenizer.json", "onnx/model.onnx"
_MOST_TOKENS = 256
_BATCH_TOKENS = 1024
_TEXTS_AT_ONCE = 4096


def is_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "onnxruntime", "tokenizers")))


def named_folder(given: Path | None) -> Path | None:
    """The folder of the user's own model, if there is one."""
    name = given or os.environ.get("LOREGRAPH_MODEL")
    return Path(name).expanduser().absolute() if name else None


class Embedder:
    """A sentence transformer in ONNX form, with mean pooling."""

    def __init__(self, tokeniser: Path, network: Path) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # otherwise the runtime reports its use to its maker
        from onnxruntime import InferenceSession, SessionOptions
        from tokenizers import Tokenizer, Truncation

        options = SessionOptions()
        options.log_severity_level = 4  # failures are raised, so they need not be logged too
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            settings = Tokenizer.from_file(tokeniser)
            settings.padding, settings.truncation = None, Truncation(_MOST_TOKENS)
            self._tokeniser = settings.compile()
            self._session = InferenceSession(str(network), options, providers=["CPUExecutionProvider"])
            self.dimensions = self._pooled(np.array([self._tokeniser.encode("word").ids])).shape[1]
        except Exception as error:  # neither library has a narrower base class
            raise ModelError(f"The model in {tokeniser.parent} cannot be used: {_first_line(error)}") from error

    def embed(self, texts: Sequence[str]) -> Array:
        """A row of length 1 for each text, of which the first 256 tokens count."""
        vectors = np.empty((len(texts), self.dimensions), np.float32)
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            # Texts of one length need no padding.
            by_length: dict[int, dict[int, list[int]]] = {}
            for row, text in enumerate(texts[start : start + _TEXTS_AT_ONCE], start):
                ids = self._tokeniser.encode(text).ids
                by_length.setdefault(len(ids), {})[row] = ids
            for length, alike in by_length.items():
                rows, size = list(alike), _BATCH_TOKENS // length
                for batch in (rows[at : at + size] for at in range(0, len(rows), size)):
                    vectors[batch] = self._pooled(np.array([alike[row] for row in batch], np.int64))
        return vectors

    def _pooled(self, ids: Array) -> Array:
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(None, {wanted.name: inputs[wanted.name] for wanted in self._session.get_inputs()})
        means = states[0].mean(axis=1)
        return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))


@lru_cache(maxsize=2)
def embedder(folder: Path | None = None) -> Embedder:
    """The model in a folder, or else the default one, which is downloaded the first time."""
    if not is_installed():
        raise UsageError("Embeddings need the extra `semantic`. Install it with: pip install 'loregraph[semantic]'")
    if folder is None:
        return Embedder(_fetched(_TOKENISER), _fetched(_NETWORK))
    network = next((path for path in (folder / _NETWORK, folder / "model.onnx") if path.is_file()), None)
    if not network or not (folder / _TOKENISER).is_file():
        raise ModelError(f"{folder} is not a model's folder. It must hold {_TOKENISER}, and model.onnx or {_NETWORK}.")
    return Embedder(folder / _TOKENISER, network)


def _fetched(name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # Once it is cached, nothing is asked of the network.
    if isinstance(cached := try_to_load_from_cache(DEFAULT_MODEL, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(DEFAULT_MODEL, name))
    except Exception as error:  # the client lets its HTTP library's errors through
        raise ModelError(f"The model {DEFAULT_MODEL} could not be downloaded: {_first_line(error)}") from error


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") + "."
