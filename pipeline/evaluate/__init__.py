"""Scores a table against a gold list or labelled documents."""
