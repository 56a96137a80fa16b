"""Measures: how much of what a criterion keeps is lost by some attributes."""
