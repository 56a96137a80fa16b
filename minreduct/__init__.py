"""Provably minimum reducts: the fewest columns that still tell a table's rows apart."""
