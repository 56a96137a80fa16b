"""What the compiled loops are made with.

Numba's cache does not notice an edit to a function that a kernel in another file calls. After such
an edit, delete the `__pycache__` folders.
"""
