"""What `model="auto"` makes of a table, for someone who has not read the papers."""
