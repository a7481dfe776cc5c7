"""The BERT-like taggers' files: fetched from the model hub and converted to ONNX once, into the user's cache."""

import json
import os
import re
import shutil
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from platformdirs import user_cache_path

from entitydb.digests import file_digest, value_digest
from entitydb.errors import EntityDBError
from pipeline.models.runtime import has_gpu

if TYPE_CHECKING:
    import numpy as np


class HubModel(NamedTuple):
    repository: str
    revision: str
    vocabulary: tuple[str, ...] = ("tokenizer.json", "sentencepiece.bpe.model", "vocab.txt", "tokenizer_config.json")


BERT = HubModel("dslim/bert-base-NER", "d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc", ("vocab.txt",))
MINILM = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    ("sentencepiece.bpe.model",),
)
SMALL_BERT = HubModel(
    "sentence-transformers/all-MiniLM-L12-v2", "a50ef00143b4d5391434df20ae11632588ac25be", ("vocab.txt",)
)
ENCODER = "tracker's encoder"  # the lower layers of that model, which has no labels
_ENCODER_CONFIG = {
    "num_hidden_layers": 8,
    "hidden": ["states 4", "states 8", "query 5", "query 6", "query 7", "query 8", "key 5", "key 6", "key 7", "key 8"],
    "first_position": 0,
}
# The multilingual tagger, but for its word embeddings and vocabulary, which are MiniLM's.
TRAINED = Path(__file__).with_name("multilingual.safetensors")
HIDDEN_LAYER = 8
_PINNED = {"transformer": BERT, "multilingual": MINILM, ENCODER: SMALL_BERT}
_GRAPH_VERSION = 3
_WORDS = "embeddings.word_embeddings.weight"
_FAMILY = ("bert", "camembert", "distilbert", "roberta", "xlm-roberta")
_DISTILBERT_NAMES = {
    "transformer.layer": "encoder.layer",
    "q_lin": "self.query",
    "k_lin": "self.key",
    "v_lin": "self.value",
    "out_lin": "output.dense",
    "sa_layer_norm": "attention.output.LayerNorm",
    "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense",
    "output_layer_norm": "output.LayerNorm",
}


def describe(tagger: str) -> str:
    """The model, revision, precision and libraries behind a tagger: this changes whenever its answers may.

    Nothing is loaded. Only a hub model without a pinned revision is fetched, to learn which it has.
    """
    source = _source(tagger)
    if tagger not in _PINNED and not Path(tagger).is_dir():
        source += f" {json.loads((model_folder(tagger) / 'config.json').read_bytes())['revision']}"
    libraries = {"multilingual": ["sentencepiece"], "transformer": ["tokenizers"]}.get(tagger)
    versions = [f"{name} {version(name)}" for name in libraries or ("sentencepiece", "tokenizers")]
    return ", ".join([source, "float32" if has_gpu() else "int8", *versions, f"onnxruntime {_runtime_version()}"])


def _runtime_version() -> str:
    try:
        return version("onnxruntime-gpu")
    except ModuleNotFoundError:
        return version("onnxruntime")


def _source(tagger: str) -> str:
    if model := _PINNED.get(tagger):
        pinned = f"{model.repository}@{model.revision[:12]}"
        return f"multilingual {file_digest(TRAINED)[:12]} on {pinned}" if model is MINILM else pinned
    if (folder := Path(tagger)).is_dir():
        files = sorted((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in folder.glob("*.*"))
        return f"{folder.resolve().name} {value_digest(files)[:12]}"
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*(@[\w./-]+)?", tagger):
        raise EntityDBError(
            f"There is no tagger {tagger!r}. Choose multilingual, transformer, stanza, spacy or given, or give a token "
            "classifier's folder or its name on the model hub, as owner/model."
        )
    return tagger


def model_folder(tagger: str) -> Path:
    """The folder of a tagger's graph, embeddings and vocabulary. Once it exists, nothing is fetched or converted."""
    models = Path(os.environ.get("ENTITYDB_MODELS") or user_cache_path("entitydb") / "models")
    quantised = not has_gpu()
    name = re.sub(r"\W+", "-", _source(tagger).partition(" on ")[0])
    folder = models / f"{name}-{'int8' if quantised else 'float32'}-{_GRAPH_VERSION}"
    if not folder.exists():
        from filelock import FileLock

        models.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                model = tagger if tagger == ENCODER else f"{tagger} tagger"
                print(f"Preparing the {model}, once, in {models}", file=sys.stderr)
                trained = TRAINED if tagger == "multilingual" else None
                convert(*_checkpoint(tagger), folder, quantised=quantised, trained=trained, plain=tagger == ENCODER)
    return folder


def _checkpoint(tagger: str) -> tuple[Path, tuple[str, ...]]:
    """A tagger's folder as it was published, and the files that may hold its vocabulary."""
    repository, _, revision = tagger.partition("@")
    model = _PINNED.get(tagger) or HubModel(repository, revision or "main")
    return Path(tagger) if tagger not in _PINNED and Path(tagger).is_dir() else download(model), model.vocabulary


def download(model: HubModel) -> Path:
    from huggingface_hub import hf_hub_download

    found = []
    for name in ("config.json", "model.safetensors", *model.vocabulary):
        try:
            # The user's stored token is not ours to send, and an expired one is refused even for a public model.
            found.append(Path(hf_hub_download(model.repository, name, revision=model.revision, token=False)))
        except Exception as error:  # the hub client raises its own, its HTTP library's and the system's errors
            if name in model.vocabulary and len(model.vocabulary) > 1:
                continue
            raise EntityDBError(
                f"Could not download {name} of the model {model.repository} ({str(error).splitlines()[0]}). Check the "
                "name and the connection and run again, or set ENTITYDB_MODELS to a copy of the models folder from "
                "another machine."
            ) from error
    return found[0].parent


def convert(
    source: Path,
    vocabulary: tuple[str, ...],
    folder: Path,
    *,
    quantised: bool,
    trained: Path | None = None,
    plain: bool = False,
) -> None:
    """Turn a checkpoint into a model folder, which appears whole or not at all.

    With `trained`, the checkpoint gives only its word embeddings and vocabulary. A `plain` one has no classifier.
    """
    import numpy as np

    from pipeline.models.bert_graph import build_graph, to_int8

    vocabulary = tuple(name for name in vocabulary if (source / name).exists())
    if plain:
        config = json.loads((source / "config.json").read_bytes()) | _ENCODER_CONFIG
    else:
        config = _read_trained(trained)[0] if trained else _read_config(source, vocabulary)
    weights = _read_weights(source, only=_WORDS if trained else "") | (_read_trained(trained)[1] if trained else {})
    if plain:
        weights |= {"classifier.weight": weights[_WORDS][:0], "classifier.bias": np.zeros(0, np.float32)}
    partial = folder.with_suffix(".partial")
    partial.mkdir(exist_ok=True)
    # The embeddings stay out of the graph, so that a run reads only the rows that it needs.
    for name, array in zip(("embeddings", "scales"), to_int8(weights.pop(_WORDS), peak=127), strict=True):
        np.save(partial / f"{name}.npy", array)
    graph = build_graph(weights, config, hidden_layer=HIDDEN_LAYER, quantised=quantised)
    (partial / "model.onnx").write_bytes(graph.SerializeToString())
    (partial / "config.json").write_text(json.dumps(config | {"revision": source.name}), encoding="utf-8")
    for name in vocabulary:
        shutil.copyfile(source / name, partial / name)
    partial.rename(folder)


def _read_config(source: Path, vocabulary: tuple[str, ...]) -> dict[str, Any]:
    """A checkpoint's settings under BERT's names, if it is one that the graph can run."""
    missing = [name for name in ("config.json", "model.safetensors") if not (source / name).exists()]
    if missing or set(vocabulary) <= {"tokenizer_config.json"}:
        raise EntityDBError(
            f"The model in {source} has no {(missing or ['tokenizer.json'])[0]}. "
            "Save the model and its tokenizer into one folder with `save_pretrained`, and give that folder."
        )
    config = json.loads((source / "config.json").read_bytes())
    kind, activation = config.get("model_type"), config.get("hidden_act") or config.get("activation")
    classifies = any(name.endswith("ForTokenClassification") for name in config.get("architectures") or ())
    if kind not in _FAMILY or not classifies or activation != "gelu":
        raise EntityDBError(
            f"The model in {source} is a {' '.join(config.get('architectures') or [str(kind)])} with {activation}. "
            f"Choose a token classifier with gelu, of one of these types: {', '.join(_FAMILY)}."
        )
    if kind == "distilbert":
        config |= {"num_hidden_layers": config["n_layers"], "num_attention_heads": config["n_heads"]}
    first_position = 0 if kind in ("bert", "distilbert") else config.get("pad_token_id", 1) + 1
    return {"layer_norm_eps": 1e-12, **config, "first_position": first_position}


def _read_weights(source: Path, *, only: str) -> dict[str, "np.ndarray"]:
    """The weights whose names end in `only`, under BERT's names."""
    import ml_dtypes  # noqa: F401  (gives NumPy bfloat16)
    from safetensors import SafetensorError, safe_open

    def renamed(name: str) -> str:
        for old, new in _DISTILBERT_NAMES.items():
            name = name.replace(old, new)
        return re.sub(r"^\w*berta?\.", "", name)

    try:
        with safe_open(source / "model.safetensors", "numpy") as file:
            names = [name for name in file.keys() if name.endswith(only)]  # noqa: SIM118  (not a mapping)
            return {renamed(name): file.get_tensor(name).astype("float32", copy=False) for name in names}
    except SafetensorError as error:
        raise EntityDBError(f"{source / 'model.safetensors'} is damaged ({error}). Fetch it again.") from error


def _read_trained(path: Path) -> tuple[dict[str, Any], dict[str, "np.ndarray"]]:
    """The settings and weights that training saved. A matrix is stored in int8, beside the scales of its rows."""
    from safetensors import safe_open

    with safe_open(path, "numpy") as file:
        stored = {name: file.get_tensor(name).astype("float32") for name in file.keys()}  # noqa: SIM118
        config = json.loads(file.metadata()["config"])
    return config, {name: array * stored.get(f"{name}.scales", 1) for name, array in stored.items()}
