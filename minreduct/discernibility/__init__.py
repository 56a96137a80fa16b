"""A decision table under a model: its oracles, core, approximations and witnesses."""
