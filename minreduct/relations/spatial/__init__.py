"""Objects as boxes in a tree, which finds neighbours without trying every pair."""
