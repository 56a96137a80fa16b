"""The errors that a user can cause."""


class MinreductError(ValueError):
    """Bad input or an impossible request. The message names the cause and the fix.

    Examples
    --------
    >>> mr.Collection([{"a"}, set()])
    Traceback (most recent call last):
    minreduct.errors.MinreductError: Set 2 is empty, so nothing can meet it.
    """


class LimitError(MinreductError):
    """The request is sound, but past a stated limit on size or time.

    Examples
    --------
    >>> mr.Problem({"a": [0, 1] * 999, "d": [0, 1] * 999}).matrix()
    Traceback (most recent call last):
    minreduct.errors.LimitError: The matrix is for small tables, ...
    """
