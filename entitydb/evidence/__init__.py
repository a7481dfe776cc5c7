"""Turns mentions and their documents into the arrays that the default model observes."""
