"""A module for each subject. Each of its `SECTIONS` takes a `Bench` and yields a table's rows.

A section's docstring goes on the page: its first line as the heading, and the rest as the method.
"""
