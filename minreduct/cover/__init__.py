"""Covers of sets: exact solvers, heuristics and enumeration. Nothing here knows of tables."""
