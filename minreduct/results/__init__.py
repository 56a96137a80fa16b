"""The answers that problems and collections give."""
