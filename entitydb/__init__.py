"""A database of the people in a pile of dated text."""
