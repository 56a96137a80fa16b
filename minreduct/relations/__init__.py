"""From rows to sets: which pairs a set of attributes leaves together, and which pairs matter."""
