"""Remaking the multilingual tagger's weights: `python -m pipeline.extract.taggers.training --help`."""
