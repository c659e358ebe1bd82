"""Run tasks on a Dask cluster."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from synthgen.engine.fingerprint import fingerprint
from synthgen.engine.order import Order
from synthgen.engine.work import Result, Task, Work
from synthgen.errors import RunError, UsageError, import_extra
from synthgen.executor import Executor

PATIENCE_SECONDS = 30
"""How long a scheduler may be silent, or without workers."""


@contextmanager
def cluster(order: Order, address: str) -> Iterator[Executor[Task, Result]]:
    """Send the prepared originals once; every task then names them."""
    distributed = import_extra("distributed", "cluster")
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    ours = order.manifest.fingerprint
    try:
        client = distributed.Client(address, timeout=PATIENCE_SECONDS / 3, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UsageError(f"{address}: no scheduler answers. Start `dask scheduler`.") from error

    def start(task: Task) -> Callable[[], Result]:
        future = client.submit(_do, parcel, task, order.plugins, ours, pure=False)
        return lambda: wait(future)

    def wait(future: Any) -> Result:
        while True:
            try:
                result: Result = future.result(timeout=2)
                return result
            except TimeoutError:
                _await_worker(client, address)
            except (distributed.KilledWorker, distributed.client.CancelledError, OSError) as error:
                cause = f"the cluster lost the work ({type(error).__name__})"
                raise RunError(f"{address}: {cause}. Run again to go on.") from error

    with client:
        _await_worker(client, address)
        for worker, found in client.run(fingerprint, order.plugins, on_error="return").items():
            _compare(worker, ours, found)
        with warnings.catch_warnings(action="ignore"):
            # A task's result, unlike scattered data, outlives the workers that hold it.
            parcel = client.submit(
                bytes, pickle.dumps(order.work), key=f"work-{order.manifest.key}"
            )
        yield Executor(start, 2 * sum(client.nthreads().values()))


def _await_worker(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
    except (OSError, RuntimeError) as error:
        raise RunError(f"{address}: no workers. Start `dask worker {address}`.") from error


def _compare(worker: str, ours: dict[str, str], theirs: object) -> None:
    if not isinstance(theirs, dict):
        raise UsageError(f"{worker}: cannot load this program ({theirs!r}). Install it there.")
    if names := [name for name in sorted({*ours, *theirs}) if ours.get(name) != theirs.get(name)]:
        differences = "; ".join(f"{n} is {theirs.get(n)} there, {ours.get(n)} here" for n in names)
        raise UsageError(
            f"{worker}: another fingerprint, so it would write other bytes: {differences}. "
            "Give every worker the same packages and kind of CPU."
        )


@lru_cache(maxsize=1)
def _unpack(parcel: bytes) -> Work:
    work: Work = pickle.loads(parcel)
    return work


def _do(parcel: bytes, task: Task, plugins: Sequence[str], ours: dict[str, str]) -> Result:
    """On a worker, which may have joined since the others were compared."""
    _compare("a worker", ours, fingerprint(plugins))
    result = _unpack(parcel).do(task)
    batches = [
        b._replace(pieces={n: bytes(d) for n, d in b.pieces.items()}) for b in result.batches
    ]
    return result._replace(batches=batches)
