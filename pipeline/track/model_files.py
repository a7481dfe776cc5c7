"""Trained weights on disk: one safetensors file of numbers and hashes, with no text."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from entitydb.errors import EntityDBError
from pipeline.track.detection.detector import Detector
from pipeline.track.detection.model import DetectionModel
from pipeline.track.detection.streams import Stream
from pipeline.track.encoders import BertEncoder, Encoder, SmallEncoder
from pipeline.track.network import Network
from pipeline.track.options import HOW_TO_GET_WEIGHTS, SHIPPED_WEIGHTS, WEIGHTS_FILE, weights_file

FORMAT = 2
_ENCODERS: dict[int, type[Encoder]] = {1: BertEncoder, 2: SmallEncoder}  # by format


class Models(NamedTuple):
    """The referent model reads probabilities and no states, so the shipped one serves weights that have none."""

    detector: Detector
    link_model: Network
    referent_model: Network
    encoder: type[Encoder] = SmallEncoder


def save_models(models: Models, folder: Path) -> None:
    detector = models.detector
    networks = {"detection": detector.model.network, "linking": models.link_model, "referents": models.referent_model}
    tensors = {
        f"{part}.{name}": weights.astype(np.float16)
        for part, network in networks.items()
        for name, weights in network.weights.items()
    }
    layout = {"format": FORMAT, "streams": [stream.name for stream in detector.streams], "dense": detector.model.dense}
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{WEIGHTS_FILE}.partial"
    partial.write_bytes(save(tensors | {"vocabulary": detector.model.vocabulary}, {"layout": json.dumps(layout)}))
    partial.replace(folder / WEIGHTS_FILE)


def load_models(folder: Path, streams: Sequence[Stream]) -> Models:
    """`streams` must include those that the weights were trained with."""
    layout, tensors = _read(folder)
    if layout["format"] not in _ENCODERS:
        raise EntityDBError(f"The weights in {folder} are from a newer release. Upgrade entitydb.")
    known = {stream.name: stream for stream in streams}
    if missing := [name for name in layout["streams"] if name not in known]:
        raise EntityDBError(f"The weights in {folder} need the streams {', '.join(missing)}. Add them to STREAMS.")
    detection = DetectionModel(_network(tensors, "detection."), tensors["vocabulary"], layout["dense"])
    referents = _network(tensors, "referents.")
    return Models(
        Detector(detection, [known[name] for name in layout["streams"]]),
        _network(tensors, "linking."),
        referents if referents.weights else _network(_read(SHIPPED_WEIGHTS)[1], "referents."),
        _ENCODERS[layout["format"]],
    )


def _read(folder: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        with safe_open(weights_file(folder), "np") as file:
            layout = json.loads((file.metadata() or {})["layout"])
            return layout, {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (OSError, SafetensorError, KeyError) as error:
        raise EntityDBError(f"{folder} holds no readable {WEIGHTS_FILE}. {HOW_TO_GET_WEIGHTS}") from error


def _network(tensors: dict[str, np.ndarray], part: str) -> Network:
    names = [name for name in tensors if name.startswith(part)]
    return Network({name.removeprefix(part): tensors[name].astype(np.float32) for name in names})
