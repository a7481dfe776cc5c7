"""The transformer's files: downloaded from the model hub and converted to ONNX once, into the user's cache."""

import json
import os
import shutil
import sys
from pathlib import Path

from platformdirs import user_cache_path

from entitydb.errors import EntityDBError

REPOSITORY = "dslim/bert-base-NER"
HIDDEN_LAYER = 8
_GRAPH_VERSION = 2
_FILES = ("config.json", "vocab.txt", "model.safetensors")


def bert_folder(*, quantised: bool = True) -> Path:
    """The folder of model.onnx, vocab.txt and config.json. Once it exists, nothing is fetched or converted."""
    models = Path(os.environ.get("ENTITYDB_MODELS") or user_cache_path("entitydb") / "models")
    folder = models / f"bert-base-NER-{'int8' if quantised else 'float32'}-{_GRAPH_VERSION}"
    if not folder.exists():
        from filelock import FileLock

        models.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                print(f"Fetching {REPOSITORY} (430 MB) and converting it, once, into {models}", file=sys.stderr)
                convert(_download(), folder, quantised=quantised)
    return folder


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    try:
        paths = [Path(hf_hub_download(REPOSITORY, name)) for name in _FILES]
    except Exception as error:  # the hub client raises its own, its HTTP library's and the system's errors
        raise EntityDBError(
            f"Could not download the model {REPOSITORY} ({str(error).splitlines()[0]}). Check the connection and run "
            "again, or set ENTITYDB_MODELS to a copy of the models folder from another machine."
        ) from error
    return paths[0].parent


def convert(source: Path, folder: Path, *, quantised: bool) -> None:
    """Turn a BERT checkpoint into a model folder, which appears whole or not at all."""
    from safetensors.numpy import load_file

    from pipeline.models.bert_graph import build_graph

    config = json.loads((source / "config.json").read_text(encoding="utf-8"))
    graph = build_graph(load_file(source / "model.safetensors"), config, hidden_layer=HIDDEN_LAYER, quantised=quantised)
    partial = folder.with_suffix(".partial")
    partial.mkdir(exist_ok=True)
    (partial / "model.onnx").write_bytes(graph.SerializeToString())
    for name in ("config.json", "vocab.txt"):
        shutil.copyfile(source / name, partial / name)
    partial.rename(folder)
