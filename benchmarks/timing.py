"""Timing, and the words for what was timed."""

import time
import tracemalloc


def fastest(run, runs=25, budget=1.0):
    """The least of the seconds that `run` reports, as (seconds, answer), over several runs.

    Runs stop once they have taken `budget` seconds together. A first run that is over it may
    only have been loading code, so it is repeated unless it is too long for that.
    """
    results = [run()]
    if runs > 1 and results[0][0] < 1.5:
        results.append(run())
    while len(results) < runs and sum(seconds for seconds, _ in results) < budget:
        results.append(run())
    return min(results, key=lambda result: result[0])


def timed(work, runs=25, budget=1.0):
    """As `fastest`, for a function in this process. Time spent compiling is left out."""
    from minreduct.support.runtime import CLOCK

    def run():
        started = CLOCK.now()
        answer = work()
        return CLOCK.now() - started, answer

    return fastest(run, runs, budget)


def wall(work):
    started = time.perf_counter()
    answer = work()
    return time.perf_counter() - started, answer


def peak_megabytes(work):
    """The most that Python and NumPy held at once; the compiled loops allocate nothing."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def agree(what, *answers):
    if len(set(answers)) > 1:
        raise AssertionError(f"The answers on {what} disagree: {answers}")


def duration(seconds):
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(theirs, ours):
    if theirs is None:
        return "-"
    factor = theirs / ours
    return (
        f"{factor:,.0f}x" if factor > 100 else f"{factor:.1f}x" if factor >= 1 else f"{factor:.2g}x"
    )


def lead(theirs, ours):
    """A peer's time over ours, which says so where the peer is the faster."""
    return times(theirs, ours) + (" (we lose)" if theirs is not None and theirs < ours else "")


def outcome(best):
    return f"{best.size}, proved" if best.optimal else f"{best.size}, at least {best.lower_bound}"
