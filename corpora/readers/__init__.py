"""Readers of users' files. A format gives records or a text, and those become documents, mentions or lists."""

from corpora.readers.documents import input_files, read_documents
from corpora.readers.lists import read_gold, read_mentions, read_prototypes, read_records
from corpora.readers.records import whole_number

__all__ = [
    "input_files",
    "read_documents",
    "read_gold",
    "read_mentions",
    "read_prototypes",
    "read_records",
    "whole_number",
]
