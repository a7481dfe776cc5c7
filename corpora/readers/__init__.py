"""Readers of users' files. Each format becomes records, and records become documents, mentions or lists."""

from corpora.readers.documents import read_documents
from corpora.readers.folders import input_files
from corpora.readers.gold import read_gold
from corpora.readers.lists import read_records
from corpora.readers.mentions import read_mentions
from corpora.readers.offsets import whole_number
from corpora.readers.prototypes import read_prototypes

__all__ = [
    "input_files",
    "read_documents",
    "read_gold",
    "read_mentions",
    "read_prototypes",
    "read_records",
    "whole_number",
]
