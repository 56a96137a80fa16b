"""Experiments: many tables, sweeps of a parameter, and held-out accuracy."""
