"""Collections in the formats that other solvers read."""
