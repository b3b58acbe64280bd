import os

import pytest

from vspace import InputError, LimitError
from vspace.parallel import in_parallel


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})


def test_outcomes_come_in_order_from_other_processes():
    outcomes = list(in_parallel(lambda n: (n * n, os.getpid()), range(50)))
    assert [square for square, _ in outcomes] == [n * n for n in range(50)]
    assert os.getpid() not in {process for _, process in outcomes}


def test_items_are_taken_only_a_little_ahead():
    items = iter(range(1000))
    outcomes = in_parallel(abs, items)
    assert next(outcomes) == 0
    outcomes.close()
    assert next(items) < 20


def test_an_error_reaches_the_caller():
    def refuse(item):
        raise InputError("no good", "a.txt", 3)

    with pytest.raises(InputError, match=r"^a\.txt, line 3: no good$"):
        list(in_parallel(refuse, range(5)))


def test_a_worker_that_dies_gives_a_message():
    with pytest.raises(LimitError, match="worker"):
        list(in_parallel(os._exit, [1, 1, 1]))
