"""The fewest thresholds that keep the classes apart, as a covering problem over all cuts."""
