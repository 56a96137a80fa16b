"""A problem as it is worked out: the options, the oracle and the terms."""
