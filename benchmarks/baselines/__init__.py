"""Plain programs of our own to time against. They are floors, not tools that others publish."""
