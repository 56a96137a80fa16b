"""What every layer uses: names, masks, deadlines and threads, and pages of text."""
