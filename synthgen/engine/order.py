"""What is to be written: the work, and the manifests that will describe it."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from synthgen.dataset import Dataset, Scans
from synthgen.engine.chunk import Tally
from synthgen.engine.fingerprint import Content, fingerprint
from synthgen.engine.job import Job
from synthgen.engine.manifest import Counts, Manifest, Share, file_digest
from synthgen.engine.plan import Plan
from synthgen.engine.preparation import Preparation
from synthgen.engine.work import Run, Work
from synthgen.errors import InputError, log, some
from synthgen.formats import FORMATS, folder_names
from synthgen.formats.base import Layout, Split
from synthgen.labels import LabelMap
from synthgen.samples import Images, Strokes


@dataclass(frozen=True, eq=False)
class Order:
    """`manifests` has one for each data set's folder, "" being the top, still without files."""

    work: Work
    manifests: Mapping[str, Manifest]
    plugins: tuple[str, ...]

    @property
    def manifest(self) -> Manifest:
        return self.manifests[""]

    def tallied(self, folder: str, tally: Tally) -> Manifest:
        """A folder's manifest, with what its chunks counted."""
        manifest = self.manifests[folder]
        shares = [
            Share(
                step=branch.step,
                use=branch.use,
                samples=tally[f"used {branch.step}"],
                share=round(tally[f"used {branch.step}"] / manifest.counts.synthetic, 4),
                rejected=tally[f"rejected {branch.step}"],
            )
            for branch in manifest.branches
        ]
        counted = {"copies": tally["copies"], "repeats": tally["repeats"]}
        counted["rejected"] = sum(share.rejected for share in shares)
        width = self.work.plan.maker.width if self.work.plan else 0
        counts = manifest.counts.model_copy(update=counted)
        return manifest.model_copy(
            update={"branches": shares, "counts": counts, "provenance_width": width}
        )


def order_synthesis(job: Job) -> Order:
    """What `generate` writes."""
    recipe, plan, test = job.recipe, job.plan, _test_split(job)
    like = plan.prepare(plan.real.take([0]))
    whole = replace(_layout(like, plan.labels, "train"), synthetic=True, writers=plan.writers)
    if isinstance(like.samples, Strokes) and isinstance(plan.real.samples, Strokes):
        whole = replace(whole, timed=bool(plan.real.samples.timed.any()))
    writers = [writer for writer in plan.parts() if writer is not None]
    folders = dict(zip(writers, folder_names(writers), strict=True))
    runs = []
    for writer, groups in plan.parts().items():
        folder, (real, rows) = folders.get(writer or "", ""), plan.included(groups)
        layout = replace(whole, count=len(groups) * recipe.output.per_class + len(real))
        if writer is not None or not (recipe.input.by_writer or len(real)):
            layout = replace(layout, writers=() if writer is None else (writer,))
        runs.append(Run(layout, real, folder, groups, rows))
        if test is not None and len(own := _of_writer(test, writer)):
            runs.append(Run(_layout(own, plan.labels, "test"), own, folder))
    name, numbers = recipe.format(plan.real.kind), job.selection.rows[plan.order]
    work = Work(runs, name, recipe.output.shard_size, plan, numbers)
    leaves = list(recipe.steps.leaves())
    files = [Path(path) for path in (*recipe.input.path, *recipe.output.test)]
    return _order(
        work,
        job.content,
        plan.preparation,
        [type(strategy) for _, strategy in leaves],
        folders,
        recipe=recipe.to_dict(),
        branches=[
            Share(step=s.place, use=s.name, samples=0, share=0, rejected=0) for s, _ in leaves
        ],
        files={str(path): file_digest(path) for path in files if path.is_file()},
    )


def order_copy(
    data: Dataset,
    format: str,
    labels: LabelMap | None,
    preparation: Preparation | None,
    shard_size: int | None,
) -> Order:
    """What `convert` writes: these prepared samples, as they are."""
    labels = labels or LabelMap.of(data.labels.counts())
    content = Content()
    run = Run(_layout(content.add(data), labels, "train"), data)
    return _order(Work([run], format, shard_size), content, preparation, [], {})


def _order(
    work: Work,
    content: Content,
    preparation: Preparation | None,
    strategies: list[type],
    folders: dict[str, str],
    files: Mapping[str, str] | None = None,
    **fields: Any,
) -> Order:
    work.check()
    modules = {used.__module__ for used in (*strategies, FORMATS.load(work.format))}
    plugins = tuple(sorted(name for name in modules if not name.startswith("synthgen.")))
    layout = work.runs[0].layout
    manifest = Manifest(
        synthetic=layout.synthetic,
        kind=layout.kind,
        format=work.format,
        counts=_counts(work.runs, work.plan),
        input={
            "samples": content.samples,
            "writers": list(work.plan.writers if work.plan else layout.writers),
            "sha256": content.sha256,
            "files": files or {},
        },
        preparation=preparation,
        fingerprint=fingerprint(plugins),
        labels=layout.labels.to_json(),
        **fields,
    )
    # Where the input and the output lie decides no byte.
    where: dict[str, Any] = {
        "input": {"files"},
        "recipe": {"input": {"path"}, "output": {"path", "test"}},
    }
    deciding = orjson.dumps([manifest.model_dump(exclude=where), work.shard_size])
    manifest = manifest.model_copy(update={"key": hashlib.sha256(deciding).hexdigest()})
    inner = {
        folder: manifest.model_copy(update={"counts": _counts(list(runs), work.plan)})
        for folder, runs in groupby(work.runs, lambda run: run.folder)
        if folder
    }
    return Order(work, {**inner, "": manifest.model_copy(update={"parts": folders})}, plugins)


def _layout(data: Dataset, labels: LabelMap, split: Split) -> Layout:
    samples = data.samples
    assert not isinstance(samples, Scans)
    if unknown := [repr(name) for name in data.labels.counts().keys() - set(labels.names)]:
        raise InputError(
            f"the {split} split has labels that the training set lacks: {some(sorted(unknown))}. "
            "Remove those samples, or list every label in output.labels."
        )
    return Layout(
        kind=samples.kind,
        count=len(data),
        labels=labels,
        writers=tuple(data.writers.counts()),
        shape=samples.shape if isinstance(samples, Images) else None,
        timed=isinstance(samples, Strokes) and bool(samples.timed.any()),
        synthetic=data.synthetic,
        split=split,
        unlabelled=bool((data.labels.codes < 0).any()),
    )


def _counts(runs: Sequence[Run], plan: Plan | None) -> Counts:
    classes, writers, splits, made = Tally(), Tally(), Tally(), 0
    for run in runs:
        splits[run.layout.split] += run.layout.count
        if run.layout.split != "train":
            continue
        if plan is not None:
            each = plan.recipe.output.per_class
            made += each * len(run.groups)
            for total, column in ((classes, plan.group_labels), (writers, plan.group_writers)):
                total.update({n: k * each for n, k in column.take(run.groups).counts().items()})
        made += len(run.real) if run.real.synthetic else 0
        classes.update(run.real.labels.counts())
        writers.update(run.real.writers.counts())
    samples = splits["train"]
    return Counts(
        samples=samples,
        synthetic=made,
        originals=samples - made,
        test=splits["test"],
        classes=classes,
        writers=writers,
    )


def _test_split(job: Job) -> Dataset | None:
    if job.test is None:
        return None
    ours, theirs = (job.plan.preparation.apply(data.samples) for data in (job.plan.real, job.test))
    if leaked := np.isin(theirs.digests(), ours.digests()).sum():
        log.warning("%d test samples equal an original, and will flatter a recogniser.", leaked)
    return replace(job.test, samples=theirs)


def _of_writer(test: Dataset, writer: str | None) -> Dataset:
    """A writer's own test samples; all of them when none names a writer."""
    if writer is None or not test.writers.counts():
        return test
    return test.take(np.flatnonzero(test.writers.recode((writer,)).codes == 0))
