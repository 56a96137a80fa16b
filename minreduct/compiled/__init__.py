"""What the compiled loops are made with."""
