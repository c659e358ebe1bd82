"""Carry out an order: to an output folder, or to standard output."""

import sys
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import chain, islice
from typing import Literal

from synthgen.dataset import Dataset
from synthgen.engine.chunk import Tally
from synthgen.engine.folder import Folder
from synthgen.engine.job import Job
from synthgen.engine.manifest import Manifest
from synthgen.engine.order import Order, order_copy, order_synthesis
from synthgen.engine.preparation import Preparation
from synthgen.engine.stage import Stage
from synthgen.engine.work import Result
from synthgen.errors import RunError, SynthgenError, UsageError, log, some
from synthgen.executor import in_order, threads, using
from synthgen.formats import writers_of
from synthgen.labels import LabelMap
from synthgen.progress import progress_bar

MOST_REPEATS = 0.05


@dataclass(frozen=True)
class How:
    """Choices that change no byte of the output."""

    jobs: int | None = None
    scheduler: str | None = None
    force: bool = False
    progress: bool = False


@dataclass(frozen=True)
class Summary:
    """`resumed` counts the samples that an earlier, broken run had written."""

    status: Literal["written", "up to date"]
    path: str
    manifest: Manifest
    resumed: int = 0


def generate(job: Job, how: How) -> Summary:
    """Make a job's data set."""
    path = job.settings.output.path or job.recipe.output.path
    if path is None:
        raise UsageError(f"{job.recipe.name}: no output. Give --output, or output.path.")
    inputs = (*job.settings.input.path, *job.settings.output.test)
    with using(how.jobs):
        return _deliver(lambda: order_synthesis(job), path, inputs, how)


def write_dataset(
    data: Dataset,
    path: str,
    format: str,
    *,
    labels: LabelMap | None = None,
    preparation: Preparation | None = None,
    inputs: Sequence[str] = (),
    shard_size: int | None = None,
    how: How | None = None,
) -> Summary:
    """Write prepared samples as they are. `inputs` are paths that must not be overwritten."""
    order, how = order_copy(data, format, labels, preparation, shard_size), how or How()
    with using(how.jobs):
        return _deliver(lambda: order, path, inputs, how)


def _deliver(ordered: Callable[[], Order], path: str, inputs: Sequence[str], how: How) -> Summary:
    if path == "-":
        return _stream(ordered(), how)
    folder = Folder(path)
    try:
        with folder.hold():
            folder.refuse_inputs(inputs)
            before = folder.manifest()
            return _build(folder, before, ordered(), how)
    except OSError as error:
        kept = " The same command goes on from here." if folder.stage.exists() else ""
        place = error.filename or path
        raise RunError(
            f"{place}: {error.strerror or error}. Check the free space and permissions.{kept}"
        ) from error


def _build(folder: Folder, before: Manifest | None, order: Order, how: How) -> Summary:
    key, resumed = order.manifest.key, order.work.total
    if before and not how.force:
        if folder.is_current(key):
            folder.clear()
            return Summary("up to date", folder.name, before)
        folder.refuse_edits()
    if not folder.is_ready(key):
        stage = Stage(folder.stage, order)
        resumed = stage.samples
        try:
            with closing(stage), closing(_results(order, how, stage.tasks, resumed)) as results:
                for result in results:
                    stage.add(result)
                stage.finish()
        except SynthgenError:
            # The same recipe would fail again, but a cluster may come back.
            if not (how.scheduler and stage.tasks):
                folder.clear()
            raise
        folder.accept(stage.root)
    # The folder may have changed while this build was made.
    if folder.manifest() and not how.force:
        folder.refuse_edits()
    folder.commit()
    after = Manifest.read(folder.path)
    _warn(folder.name, before, after)
    return Summary("written", folder.name, after, resumed)


def _results(order: Order, how: How, skip: int = 0, done: int = 0) -> Generator[Result, None, None]:
    work = order.work
    with ExitStack() as stack:
        advance = stack.enter_context(progress_bar(how.progress, work.total, "samples", done))
        # Listing the first task prepares the originals: once, here, and not on every worker.
        tasks = islice(work.tasks(), skip, None)
        first = list(islice(tasks, 1))
        if how.scheduler:
            from synthgen.engine.cluster import cluster

            executor = stack.enter_context(cluster(order, how.scheduler))
        else:
            executor = stack.enter_context(threads(work.do))
        for result in in_order(executor, chain(first, tasks)):
            yield result
            advance(result.task.size)


def _stream(order: Order, how: How) -> Summary:
    work, tally = order.work, Tally()
    if work.writer.no_stream:
        able = ", ".join(n for n, f in writers_of(order.manifest.kind).items() if not f.no_stream)
        cause = f"{work.format} cannot go to standard output: {work.writer.no_stream.rstrip('.')}"
        raise UsageError(f"{cause}. Give a folder, or one of these formats: {able}.")
    if len(work.runs) > 1 or work.shard_size or order.manifest.parts:
        raise UsageError("a pipe holds one file: no test split, shards or split_by. Give a folder.")
    with closing(_results(order, how)) as results:
        for result in results:
            tally.update(result.tally)
            pieces = [piece for batch in result.batches for piece in batch.pieces.values()]
            if sys.stdout.isatty() and any(b"\0" in bytes(piece) for piece in pieces):
                raise UsageError(f"{work.format} is binary. Send it to a pipe, not to a terminal.")
            sys.stdout.buffer.writelines(pieces)
            sys.stdout.buffer.flush()
    manifest = order.tallied("", tally)
    _warn("standard output", None, manifest)
    return Summary("written", "-", manifest)


def _warn(name: str, before: Manifest | None, after: Manifest) -> None:
    counts = after.counts
    if counts.repeats > MOST_REPEATS * counts.samples:
        message = "%s: at least %d of %d samples repeat. Give the recipe's parameters wider ranges."
        log.warning(message, name, counts.repeats, counts.samples)
    if before is not None:
        for noun, had, has in (
            ("classes", before.counts.classes, counts.classes),
            ("writers", before.input.get("writers", []), after.input["writers"]),
        ):
            if lost := [repr(one) for one in had if one not in has]:
                message = "%s: %s of the last build are gone (%d): %s. Check the input."
                log.warning(message, name, noun, len(lost), some(lost))
