"""Readers of users' files. Each format becomes records, and records become documents, mentions or lists."""

from corpora.readers.documents import read_documents
from corpora.readers.folders import input_files
from corpora.readers.lists import read_gold, read_mentions, read_prototypes, read_records

__all__ = ["input_files", "read_documents", "read_gold", "read_mentions", "read_prototypes", "read_records"]
