"""A module for each subject. Each of its `SECTIONS` takes a `Bench` and yields a table's rows."""
