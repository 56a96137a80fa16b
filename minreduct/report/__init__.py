"""An answer, with what its reader should know."""

from minreduct.report.answer import Report, collection_report, table_report

__all__ = ["Report", "collection_report", "table_report"]
