"""How well attributes predict the classes of new rows."""
