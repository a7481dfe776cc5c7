"""Finding the pretrained models, and fetching those that are missing."""
