import pytest

from pipeline.track.analysis import Analyser
from pipeline.track.detection.streams import STREAMS
from pipeline.track.model_files import load_models
from pipeline.track.options import SHIPPED_WEIGHTS
from pipeline.track.tracker import Tracker


@pytest.fixture(scope="session")
def analyser():
    return Analyser()


@pytest.fixture(scope="session")
def tracker():
    return Tracker(load_models(SHIPPED_WEIGHTS, STREAMS))
