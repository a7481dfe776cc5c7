import json

import numpy as np
import pytest
from safetensors.numpy import save_file

from corpora.document import Document
from entitydb.errors import EntityDBError
from pipeline.track.detection.streams import STREAMS
from pipeline.track.model_files import load_models
from pipeline.track.options import WEIGHTS_FILE
from pipeline.track.tracker import track

# Format 1, as it was released: each layer's outputs and inputs, and the other tables.
LAYERS = {
    "detection.dense.project": (160, 768),
    "detection.dense.register.read": (2, 768),
    "detection.dense.register.spread": (160, 2),
    **{f"detection.dense.mixers.{number}": (160, 640) for number in range(2)},
    **{f"detection.dense_edges.{side}.roles": (192, 160) for side in range(2)},
    **{f"detection.dense_edges.{side}.score": (2, 64) for side in range(2)},
    "detection.dense_labels": (16, 160),
    "linking.conjoin": (64, 128),
    "linking.match": (128, 34),
    "linking.mention": (128, 169),
    "linking.mention_scores.0": (64, 128),
    "linking.mention_scores.2": (2, 64),
    "linking.pair": (130, 296),
    "linking.pair_scores": (2, 64),
    "linking.register.read": (2, 768),
    "linking.register.spread": (128, 2),
    "linking.roles": (320, 128),
    "linking.summary": (64, 768),
    "linking.trait": (4, 768),
}
TABLES = {
    **{f"detection.dense_edges.{side}.steps": (64, 64) for side in range(2)},
    "detection.edge_weights": (131072,),
    "detection.label_weights": (2, 16),
    "detection.previous_weights": (16, 16),
}
IS_SHE, IS_TAGGED_AS_PERSON = 752594618, 4235979550


def write_weights(folder, format_number):
    """By these, "she" and a word that BERT takes for a person are mentions, and each joins the one before it."""
    shapes = TABLES | {f"{name}.weight": shape for name, shape in LAYERS.items()}
    shapes |= {f"{name}.bias": shape[:1] for name, shape in LAYERS.items() if not name.endswith(("spread", "match"))}
    tensors = {name: np.zeros(shape, np.float16) for name, shape in shapes.items()}
    tensors["vocabulary"] = np.array([IS_SHE, IS_TAGGED_AS_PERSON], np.uint32)
    tensors["detection.dense_labels.bias"][0] = 10
    tensors["detection.label_weights"][[0, 1], [3, 1]] = 20
    tensors["linking.pair_scores.bias"][:] = 10
    tensors["linking.trait.bias"][1] = 10
    for side in range(2):
        tensors[f"detection.dense_edges.{side}.score.bias"][1] = -10
    layout = {"format": format_number, "streams": [stream.name for stream in STREAMS], "dense": True}
    save_file(tensors, folder / WEIGHTS_FILE, {"layout": json.dumps(layout)})


def test_weights_of_format_1_track_and_find_referents(tmp_path):
    write_weights(tmp_path, 1)
    text = "On Monday Okafor said she would leave Lisbon."
    ((document, antecedents),) = track([Document("a", text)], weights=tmp_path)
    found = [(text[span.start : span.end], *span[2:]) for span in document.mentions]
    assert found == [("Okafor", "PER", "NAM", "1"), ("she", "PER", "PRO", "1")]
    assert dict(antecedents[1])[0] > 0.5
    assert load_models(tmp_path, STREAMS).encoder.__name__ == "BertEncoder"


def test_weights_of_a_later_format_are_refused(tmp_path):
    write_weights(tmp_path, 3)
    with pytest.raises(EntityDBError, match="newer release"):
        load_models(tmp_path, STREAMS)


def test_damaged_weights_get_a_message(tmp_path):
    (tmp_path / WEIGHTS_FILE).write_text("not weights")
    with pytest.raises(EntityDBError, match="train-tracker"):
        load_models(tmp_path, STREAMS)
