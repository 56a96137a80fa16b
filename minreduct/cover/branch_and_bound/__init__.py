"""The native exact search."""
