"""Time limits, on a clock that the tests wind."""

import itertools
from unittest import mock

import pytest

import vspace as api
from tests.conftest import workload
from vspace import limits
from vspace.limits import Limits, check_time


@pytest.fixture
def clock():
    with mock.patch.object(limits, "monotonic", return_value=0) as monotonic:
        yield monotonic


def test_a_part_cannot_outlast_the_whole(clock):
    with Limits(max_seconds=10).deadline("The whole").imposed():
        clock.return_value = 9
        with Limits(max_seconds=10).deadline("A part").imposed():
            check_time()
            clock.return_value = 11
            with pytest.raises(api.LimitError, match="The whole took more than 10 s"):
                check_time()
    check_time()


def test_a_trace_waits_for_its_reader(clock):
    data = api.load("figure.arff")
    steps = api.candidate_elimination(api.Conjunctions(data.attributes), data.examples())
    for step in steps:
        clock.return_value += 1000
        last = step
    assert last.status is api.Status.CONVERGED


def work(clock):
    while True:
        clock.return_value += 1
        check_time()
        yield


def test_timed_work_adds_up(clock):
    made = Limits(max_seconds=10).timed("The work", work(clock))
    for _ in itertools.islice(made, 9):
        clock.return_value += 1000
    with pytest.raises(api.LimitError, match="The work"):
        next(made)


def test_a_slow_language_is_stopped_within_a_step(clock):
    data = api.load("figure.arff")
    language = api.Conjunctions(data.attributes)
    more_general = language.more_general

    def slowly(a, b):
        clock.return_value += 1
        return more_general(a, b)

    steps = api.candidate_elimination(language, data.examples(), Limits(max_seconds=3))
    with (
        mock.patch.object(language, "more_general", slowly),
        pytest.raises(api.LimitError, match="Updating S and G took more than 3 s"),
    ):
        list(steps)
    assert clock.return_value == 3


def test_a_stream_may_outlast_the_limit(clock):
    stream = Limits(max_seconds=300).streamed("The next", work(clock))
    assert len(list(itertools.islice(stream, 1000))) == 1000


@pytest.mark.parametrize("language", ["conjunctions", "pairs", "sets"])
@pytest.mark.parametrize("command", ["train", "train -v", "count", "count --steps", "query"])
def test_a_hard_job_stops(vspace, clock, command, language):
    clock.side_effect = itertools.count()  # Each look at the clock takes a second.
    done = vspace(
        command, "--max-seconds 500 --language", language, "-t", workload("dense", 60, 300)
    )
    assert done.refused("took more than 500 s", "--max-seconds", code=3)


@pytest.mark.parametrize("form", ["weka", "json", "markdown", "latex", "explain"])
def test_a_long_run_of_easy_steps_stops(vspace, clock, form):
    clock.side_effect = itertools.count()
    options = "--language unbiased --max-seconds 100 --format"
    assert vspace("train -v -t", workload("tall", 300), options, form).code == 3


def test_a_short_trace_needs_no_time(vspace, clock):
    assert vspace("train -v -t figure.arff --max-seconds 0").code == 0
