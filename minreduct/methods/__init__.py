"""Running the exact method and the heuristics on a formulation, and comparing them."""
