"""Covers as 0-1 programs, for CBC and CP-SAT."""
