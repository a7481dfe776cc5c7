"""The files that users read."""

from pipeline.publish.files import publish
from pipeline.publish.report import write_report

__all__ = ["publish", "write_report"]
