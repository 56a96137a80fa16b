"""The local search, which shortens a reduct and proves nothing."""
