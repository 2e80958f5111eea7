import threading

import pytest

from eigenfaces import DataError
from eigenfaces._linalg.parallel import do_each


def test_results_keep_their_order_and_inner_work_stays_in_its_thread():
    def work(number):
        threads = do_each(lambda _: threading.get_ident(), range(3), "Inner")
        return number, set(threads) == {threading.get_ident()}

    assert do_each(work, range(20), "Outer") == [(n, True) for n in range(20)]


def test_an_error_in_a_thread_reaches_the_caller():
    def work(number):
        raise DataError(f"piece {number}")

    with pytest.raises(DataError, match="piece 0"):
        do_each(work, range(5), "Failing")
