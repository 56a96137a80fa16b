"""A table under a model: its oracle, its core, its approximations and the rows behind them."""
