"""Trained weights on disk: one safetensors file of numbers and hashes, with no text."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from entitydb.errors import EntityDBError
from pipeline.track.detection.detector import Detector
from pipeline.track.detection.model import DetectionModel
from pipeline.track.detection.streams import Stream
from pipeline.track.linking.model import LinkModel
from pipeline.track.options import HOW_TO_GET_WEIGHTS, WEIGHTS_FILE, weights_file

FORMAT = 1


def save_models(detector: Detector, link_model: LinkModel, folder: Path) -> None:
    models = torch.nn.ModuleDict({"detection": detector.model, "linking": link_model})
    tensors = {name: weights.half() for name, weights in models.state_dict().items()}
    tensors["vocabulary"] = torch.from_numpy(detector.model.vocabulary)
    layout = {
        "format": FORMAT,
        "streams": [stream.name for stream in detector.streams],
        "dense": detector.model.dense is not None,
        "link_features": link_model.counts,
    }
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{WEIGHTS_FILE}.partial"
    partial.write_bytes(save(tensors, {"layout": json.dumps(layout)}))
    partial.replace(folder / WEIGHTS_FILE)


def load_models(folder: Path, streams: Sequence[Stream]) -> tuple[Detector, LinkModel]:
    """`streams` must include those that the weights were trained with."""
    try:
        with safe_open(weights_file(folder), "pt") as file:
            layout = json.loads((file.metadata() or {})["layout"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except (OSError, SafetensorError, KeyError) as error:
        raise EntityDBError(f"{folder} holds no readable {WEIGHTS_FILE}. {HOW_TO_GET_WEIGHTS}") from error
    if layout["format"] != FORMAT:
        raise EntityDBError(f"The weights in {folder} are from a newer release. Upgrade entitydb.")
    known = {stream.name: stream for stream in streams}
    if missing := [name for name in layout["streams"] if name not in known]:
        raise EntityDBError(f"The weights in {folder} need the streams {', '.join(missing)}. Add them to STREAMS.")
    detection = DetectionModel(tensors.pop("vocabulary").numpy(), dense=layout["dense"])
    link_model = LinkModel(*layout["link_features"])
    torch.nn.ModuleDict({"detection": detection, "linking": link_model}).eval().load_state_dict(tensors)
    return Detector(detection, [known[name] for name in layout["streams"]]), link_model
