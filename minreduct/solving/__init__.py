"""The calls that problems and collections share, and the answers that they give."""
