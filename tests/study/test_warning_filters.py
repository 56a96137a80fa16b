"""A race for the warning filters, within scikit-learn, does not reach the user."""

import warnings

from sklearn.utils.parallel import Parallel, delayed

from minreduct.study.tasks import run_all


def test_the_filters_come_back_and_only_true_warnings_are_shown():
    def after_a_lost_race():
        warnings.resetwarnings()
        warnings.warn("a true one", stacklevel=1)
        return Parallel()([delayed(abs)(-1)])

    with warnings.catch_warnings(record=True, action="always") as shown:
        before = list(warnings.filters)
        assert run_all([after_a_lost_race], 1, None, False) == [[1]]
        assert warnings.filters == before
    assert [str(one.message) for one in shown] == ["a true one"]
