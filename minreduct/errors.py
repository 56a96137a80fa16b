"""The errors that a user can cause."""


class MinreductError(ValueError):
    """Bad input or an impossible request. The message names the cause and the fix."""


class LimitError(MinreductError):
    """The request is sound, but past a stated limit on size or time."""
