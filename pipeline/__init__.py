"""The stages, as plain functions."""
