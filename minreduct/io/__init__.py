"""Files: tables in many formats, and collections as other solvers read them."""
