import threading

import pytest

from synthgen.executor import in_order, spread, threads, using


@pytest.mark.parametrize("jobs", [1, 2, 5])
def test_exactly_as_many_threads_work_as_there_are_jobs(jobs):
    meeting = threading.Barrier(jobs, timeout=60)

    def work(task):
        if task < jobs:
            meeting.wait()
        inner = spread(lambda _: threading.get_ident(), range(3))
        assert inner == [threading.get_ident()] * 3
        return task, threading.get_ident()

    with using(jobs):
        tasks, workers = zip(*spread(work, range(50)), strict=True)
    assert tasks == tuple(range(50)) and len(set(workers)) == jobs


def test_a_failure_is_raised_in_its_turn():
    failed, results = threading.Event(), []

    def work(task):
        if task == 2:
            failed.set()
            raise ValueError("the third")
        return failed.wait(60) if task == 0 else task

    with using(2), threads(work) as executor, pytest.raises(ValueError, match="the third"):
        results.extend(in_order(executor, range(9)))
    assert results == [True, 1]
