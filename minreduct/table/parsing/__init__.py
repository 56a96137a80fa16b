"""From the cells of a file or a frame to encoded columns."""
