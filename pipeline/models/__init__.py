"""Finding the pretrained models, and fetching those that are missing."""

from pipeline.models.spacy_model import load_spacy

__all__ = ["load_spacy"]
