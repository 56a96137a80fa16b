"""An answer, with what its reader should know."""

from minreduct.report.pages import Report, collection_report, table_report

__all__ = ["Report", "collection_report", "table_report"]
