"""`report.html`: one page that holds its own data, style and script."""

from pipeline.publish.report.page import write_report

__all__ = ["write_report"]
