"""Judging many candidates on the equivalence relation, by refining stripped partitions."""
