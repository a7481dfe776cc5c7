"""Scores a table against a gold list or labelled documents."""

from pipeline.evaluate.figure import draw_figure
from pipeline.evaluate.metrics import evaluate

__all__ = ["draw_figure", "evaluate"]
