from itertools import permutations

import pytest
import torch

from corpora.document import Document, Span
from entitydb.errors import EntityDBError
from pipeline.track.detection.streams import STREAMS, Stream
from pipeline.track.model_files import load_models
from pipeline.track.options import WEIGHTS_FILE
from pipeline.track.tracker import Tracker
from pipeline.track.training import train


class WordLength(Stream):
    def values(self, passage):
        return (str(len(word)) for word in passage.words)


def pet_story(pet):
    """A scheme that the shipped weights do not follow: pets are people, and their owners are not labelled."""
    text = f"A woman fed the {pet} and then it slept."
    start, it = text.index("the"), text.index(" it ") + 1
    spans = Span(start, start + 4 + len(pet), "PER", "NOM", "pet"), Span(it, it + 2, "PER", "PRO", "pet")
    return Document(pet, text, mentions=spans)


def test_learns_a_users_scheme_with_a_users_stream(tmp_path, analyser, monkeypatch):
    monkeypatch.setattr("pipeline.track.trainable._FEWEST_STEPS", 100)
    torch.set_num_threads(1)
    streams = (*STREAMS, WordLength())
    documents = [*map(pet_story, ["cat", "dog", "rabbit", "horse"]), Document("none", "It rained.", mentions=())]
    train([documents], tmp_path, streams=streams, note=lambda line: None)

    unseen = pet_story("hamster")
    found = Tracker(load_models(tmp_path, streams)).find(analyser.passages(unseen.text)).spans
    assert found == [span._replace(entity="1") for span in unseen.mentions]
    assert b"rabbit" not in (tmp_path / WEIGHTS_FILE).read_bytes()
    with pytest.raises(EntityDBError, match="WordLength"):
        load_models(tmp_path, STREAMS)


def test_learns_its_own_referents_where_there_are_names_enough(tmp_path, analyser, monkeypatch):
    """In this scheme, "she" is the second of two women."""
    monkeypatch.setattr("pipeline.track.trainable._FEWEST_STEPS", 60)
    monkeypatch.setattr("pipeline.track.referents.training._FEWEST_NAMES", 2)
    torch.set_num_threads(1)
    spans = Span(0, 3, "PER", "NAM", "a"), Span(8, 11, "PER", "NAM", "b"), Span(16, 19, "PER", "PRO", "b")
    *seen, unseen = [f"{one} met {other} and she left." for one, other in permutations(["Ana", "Eva", "Ida"], 2)]
    train([[Document(text, text, mentions=spans) for text in seen]], tmp_path, note=lambda line: None)

    assert b"referents.score" in (tmp_path / WEIGHTS_FILE).read_bytes()
    antecedents = Tracker(load_models(tmp_path, STREAMS)).link(analyser.passages(unseen), spans).antecedents
    assert dict(antecedents[2])[1] > 0.7


@pytest.mark.parametrize(
    ("mentions", "message"), [(None, "Nothing to train on"), ((Span(0, 3, "PER", "NAM"),), "no chains")]
)
def test_refuses_documents_that_cannot_teach(tmp_path, mentions, message):
    with pytest.raises(EntityDBError, match=message):
        train([[Document("a", "Ana ran.", mentions=mentions)]], tmp_path)
