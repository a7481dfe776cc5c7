import json

import huggingface_hub
import numpy as np
import pytest

from entitydb.errors import EntityDBError
from pipeline.extract.taggers.transformer import TransformerTagger
from pipeline.models import bert_model
from pipeline.models.bert_model import BERT, describe, model_folder

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "Orla", "Venn", "##ick", "left", "The", "."]
TEXT, PIECES = "Orla Vennick left.", [2, 4, 5, 6, 7, 9, 3]
LABELS = {"id2label": dict(enumerate(["O", "B-PERSON", "I-PERSON"])), "vocab_size": len(WORDS)}
SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, "num_hidden_layers": 9}
FAMILIES = {"bert": SIZES, "xlm-roberta": SIZES, "distilbert": {"dim": 32, "hidden_dim": 64, "n_heads": 4}}


@pytest.fixture
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTITYDB_MODELS", str(tmp_path / "models"))
    return tmp_path / "models"


def save_checkpoint(family, folder):
    """Save a small random checkpoint, and give what the reference implementation makes of the text."""
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(family, **LABELS, **FAMILIES[family])
    model = transformers.AutoModelForTokenClassification.from_config(config).eval()
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
        result = model(torch.tensor([PIECES]), output_hidden_states=True)
    model.save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(WORDS))
    return result.logits[0, 1:-1].numpy(), result.hidden_states[:9][-1][0, 1:-1].numpy()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(("as_for_gpu", "tolerance"), [(True, 0.02), (False, 0.15)])
def test_a_folder_runs_as_the_reference_does(family, as_for_gpu, tolerance, tmp_path, models, monkeypatch):
    logits, hidden = save_checkpoint(family, tmp_path / "own")
    monkeypatch.setattr(bert_model, "has_gpu", lambda: as_for_gpu)
    (encoded,) = TransformerTagger(str(tmp_path / "own")).encode([TEXT])
    assert [TEXT[start:end] for start, end in encoded.offsets] == ["Orla", "Venn", "ick", "left", "."]
    np.testing.assert_allclose(encoded.logits, logits, atol=tolerance)
    np.testing.assert_allclose(encoded.hidden, hidden, atol=tolerance)


def test_a_folder_that_changes_is_another_model(tmp_path):
    (tmp_path / "model.safetensors").write_bytes(b"one")
    before = describe(str(tmp_path))
    (tmp_path / "model.safetensors").write_bytes(b"another")
    assert describe(str(tmp_path)) != before
    assert str(tmp_path) not in before


@pytest.mark.parametrize(
    ("change", "weights", "message"),
    [
        ({}, None, "has no model.safetensors"),
        ({}, b"<html>", "is damaged"),
        ({"architectures": ["BertForMaskedLM"]}, b"", "is a BertForMaskedLM"),
        ({"model_type": "deberta"}, b"", "one of these types"),
    ],
)
def test_a_folder_that_cannot_run_is_refused_with_the_cause(change, weights, message, tmp_path, models):
    folder = tmp_path / "own"
    folder.mkdir()
    config = {"model_type": "bert", "architectures": ["BertForTokenClassification"], "hidden_act": "gelu"}
    (folder / "config.json").write_text(json.dumps(config | change))
    (folder / "vocab.txt").touch()
    if weights is not None:
        (folder / "model.safetensors").write_bytes(weights)
    with pytest.raises(EntityDBError, match=message):
        model_folder(str(folder))


def test_a_misspelt_tagger_is_refused_with_the_choices():
    with pytest.raises(EntityDBError, match=r"no tagger 'stanze'.*multilingual"):
        describe("stanze")


def refuse(*arguments, **options):
    raise OSError(f"connection reset, asked with {options}")


def test_a_model_that_is_there_needs_no_download(monkeypatch):
    folder = model_folder("transformer")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    assert model_folder("transformer") == folder


def test_a_download_is_pinned_and_anonymous_and_a_broken_one_leaves_no_model(models, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(EntityDBError, match=rf"connection reset.*{BERT.revision}.*'token': False.*ENTITYDB_MODELS"):
        model_folder("transformer")
    assert not list(models.glob("*/"))
    assert BERT.revision[:12] in describe("transformer")
