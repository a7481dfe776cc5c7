"""Finds the mentions in a passage: section 2 of the paper."""
