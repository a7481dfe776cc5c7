import huggingface_hub
import numpy as np
import pytest

from entitydb.errors import EntityDBError
from pipeline.models.bert_model import HIDDEN_LAYER, bert_folder, convert
from pipeline.models.runtime import open_session

TOKENS = np.random.default_rng(0).integers(0, 50, (3, 7))


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """A small random checkpoint, and what the reference implementation makes of the tokens."""
    import torch
    from transformers import BertConfig, BertForTokenClassification

    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 4, "num_hidden_layers": 9}
    model = BertForTokenClassification(BertConfig(vocab_size=50, num_labels=5, **sizes)).eval()
    folder = tmp_path_factory.mktemp("checkpoint")
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.1 * torch.randn_like(parameter)
        result = model(torch.tensor(TOKENS), output_hidden_states=True)
    model.save_pretrained(folder)
    (folder / "vocab.txt").touch()
    return folder, result.logits.numpy(), result.hidden_states[HIDDEN_LAYER].numpy()


@pytest.mark.parametrize(("quantised", "tolerance"), [(False, 1e-4), (True, 0.15)])
def test_the_graph_agrees_with_the_reference(reference, tmp_path, quantised, tolerance):
    source, *expected = reference
    convert(source, tmp_path / "model", quantised=quantised)
    session = open_session(tmp_path / "model")
    results = session.run(["logits", "hidden"], {"tokens": TOKENS, "positions": np.tile(np.arange(7), (3, 1))})
    for result, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(result, wanted, atol=tolerance)


def refuse(*arguments, **options):
    raise OSError("connection reset")


def test_a_model_that_is_there_needs_no_download(monkeypatch):
    folder = bert_folder()
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    assert bert_folder() == folder


def test_a_broken_download_leaves_no_model(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTITYDB_MODELS", str(tmp_path))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    with pytest.raises(EntityDBError, match=r"connection reset.*ENTITYDB_MODELS"):
        bert_folder()
    assert not list(tmp_path.glob("*/"))
