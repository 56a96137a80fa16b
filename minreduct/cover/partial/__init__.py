"""Partial covers: the cheapest attributes whose loss, by some measure, stays within a slack."""
