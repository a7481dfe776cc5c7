"""Mentions and their texts, turned into the default model's arrays."""
