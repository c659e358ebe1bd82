"""Run tasks on threads, and take their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from synthgen.errors import UsageError

Task = TypeVar("Task")
Result = TypeVar("Result")

_jobs: ContextVar[int | None] = ContextVar("jobs", default=None)


@dataclass(frozen=True)
class Executor(Generic[Task, Result]):
    """`start` begins a task, and returns the call that waits for it. `width` run at once."""

    start: Callable[[Task], Callable[[], Result]]
    width: int


def cores(jobs: int | None = None) -> int:
    """`jobs`, or else all that this process may use, within its affinity and container."""
    if jobs is not None:
        if jobs < 1:
            raise UsageError(f"jobs is {jobs}. Give 1 or more.")
        return jobs
    from joblib import cpu_count

    return int(cpu_count())


@contextmanager
def using(jobs: int | None) -> Iterator[None]:
    """Give the work within `jobs` threads. None changes nothing; at first it has all cores."""
    token = _jobs.set(_jobs.get() if jobs is None else jobs)
    try:
        yield
    finally:
        _jobs.reset(token)


class _Crew(Generic[Task, Result]):
    """A pool's threads and the caller's, which does a queued task when it would otherwise wait.

    So no more threads are busy than there are cores, and none is put off while it holds the GIL.
    """

    def __init__(self, work: Callable[[Task], Result], pool: ThreadPoolExecutor) -> None:
        self._work, self._pool = work, pool
        self._tasks: dict[Future[Result], Task] = {}
        self._taken: dict[Future[Result], Future[Result]] = {}

    def start(self, task: Task) -> Callable[[], Result]:
        future = self._pool.submit(self._work, task)
        self._tasks[future] = task
        return partial(self._finish, future)

    def _finish(self, awaited: Future[Result]) -> Result:
        for future, task in self._tasks.items():
            if awaited.done():
                break
            if not future.done() and future.cancel():
                outcome: Future[Result] = Future()
                self._taken[future] = outcome
                try:
                    with using(1):
                        outcome.set_result(self._work(task))
                except Exception as error:  # It is raised in its turn.
                    outcome.set_exception(error)
        del self._tasks[awaited]
        return self._taken.pop(awaited, awaited).result()


@contextmanager
def threads(work: Callable[[Task], Result]) -> Iterator[Executor[Task, Result]]:
    """Run `work` on the threads that `using` allows. It starts none of its own."""
    width = cores(_jobs.get())
    if width == 1:
        yield Executor(lambda task: partial(work, task), 1)
        return
    pool = ThreadPoolExecutor(width - 1, initializer=_jobs.set, initargs=(1,))
    try:
        yield Executor(_Crew(work, pool).start, width)
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(executor: Executor[Task, Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Each task's result. Only a few are started ahead, so memory does not grow with the count."""
    running: deque[Callable[[], Result]] = deque()
    for task in tasks:
        running.append(executor.start(task))
        if len(running) > 2 * executor.width:
            yield running.popleft()()
    while running:
        yield running.popleft()()


def spread(work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """Each task's result, from `threads` if there are several."""
    if len(tasks) < 2:
        return list(map(work, tasks))
    with threads(work) as executor:
        return list(in_order(executor, tasks))
