import sys
from pathlib import Path

import numpy as np
import pytest

from loregraph import Library
from loregraph.errors import ModelError, UsageError
from loregraph.text.embeddings import DEFAULT_MODEL, embedder
from support import run_cli


def test_asking_for_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    embedder.cache_clear()
    with pytest.raises(UsageError, match=r"loregraph\[semantic\]"):
        Library(tmp_path).organise_terms(["oak"], semantic=True)
    assert Library(tmp_path).organise_terms(["oak"]).notes == []


@pytest.mark.semantic
def test_like_texts_are_close_whatever_they_are_embedded_with():
    texts = ["The doctor saw a patient.", "A physician examined someone ill.", "Granite", "", "word " * 5000]
    vectors = embedder().embed(texts)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert np.allclose(vectors, [embedder().embed([text])[0] for text in texts], atol=1e-5)
    assert embedder().embed([]).shape == (0, 384)


@pytest.mark.semantic
def test_a_folder_can_hold_the_model(tmp_path):
    from huggingface_hub import try_to_load_from_cache

    embedder()
    folder = Path(try_to_load_from_cache(DEFAULT_MODEL, "tokenizer.json")).parent
    library, terms = Library(tmp_path / "none"), ["tree", "oak", "qwzx"]
    own = library.organise_terms(terms, model=folder)
    assert own.notes == [f"Used the embeddings of {folder}."]
    assert own.edges == library.organise_terms(terms).edges
    assert library.organise_terms(terms, semantic=False).notes == []


@pytest.mark.semantic
def test_a_folder_without_a_sound_model_is_refused(tmp_path):
    with pytest.raises(ModelError, match=r"must hold tokenizer\.json"):
        embedder(tmp_path)
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("broken")
    with pytest.raises(ModelError, match="cannot be used"):
        embedder(tmp_path)


@pytest.mark.semantic
@pytest.mark.parametrize(("options", "status", "output"), [([], 0, "tree\n  oak\n"), (["--semantic"], 1, "")])
def test_a_failed_download_is_an_error_only_if_embeddings_were_asked_for(tmp_path, options, status, output):
    offline = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "cache")}
    done = run_cli("taxonomy", "--terms", "-", *options, library=tmp_path / "none", input="oak\ntree", env=offline)
    assert (done.returncode, done.stdout) == (status, output)
    assert "could not be downloaded" in done.stderr
