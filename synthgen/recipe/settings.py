"""A recipe's `seed`, `input` and `output`."""

import os
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

KEYS = {
    "input": "input.path",
    "take": "input.take",
    "by_writer": "input.by_writer",
    "label": "input.label",
    "level": "input.level",
    "skip_invalid": "input.skip_invalid",
    "output": "output.path",
    "format": "output.format",
    "per_class": "output.per_class",
    "test": "output.test",
    "seed": "seed",
}
"""The recipe key that each option overrides."""


def _listed(value: object) -> object:
    paths = [value] if isinstance(value, str | os.PathLike) else value or []
    return [_path(path) for path in paths] if isinstance(paths, list | tuple) else paths


def _path(value: object) -> object:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _lower(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


def _number(value: object) -> object:
    if isinstance(value, bool):
        raise ValueError("should be a number")
    return value


def _distinct(labels: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(labels)) < len(labels):
        raise ValueError("a label is listed twice")
    return labels


Lower = BeforeValidator(_lower)
Text = Annotated[str, Field(min_length=1)]
Paths = Annotated[
    tuple[Text, ...], BeforeValidator(_listed, json_schema_input_type=str | list[str])
]
Count = Annotated[int, Field(ge=1, le=10**9), BeforeValidator(_number)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class Input(Section):
    path: Paths = Field((), description="A file, a folder, a glob, a list of those, or `-`.")
    starter: bool = Field(False, description="Use the bundled starter set when there is no path.")
    take: Count | None = Field(None, description="Originals drawn per group; all when left out.")
    by_writer: bool = Field(False, description="Make a group of each writer and label.")
    label: Text | None = Field(None, description="The label of samples that have none.")
    level: Text | None = Field(None, description="Which level to read, where a file has several.")
    skip_invalid: bool = Field(False, description="Leave out broken samples, and count them.")
    prepare: Annotated[Literal["auto", "keep", "frame"], Lower] = Field(
        "auto", description="Images: `keep` their size and framing, or `frame` them like MNIST."
    )
    size: Annotated[int, Field(ge=8, le=128)] | None = Field(
        None, description="Images: the side that they are framed to; 28 when left out."
    )
    ink: Annotated[Literal["auto", "light", "dark"], Lower] = Field(
        "auto", description="Images: whether the ink is `light` or `dark`."
    )


class Output(Section):
    path: Annotated[Text | None, BeforeValidator(_path)] = Field(
        None, description="A folder, or `-` for standard output."
    )
    format: Annotated[str | None, Lower] = Field(
        None, description="`jsonl` for strokes and `idx` for images when left out."
    )
    per_class: Count = Field(300, description="Synthetic samples per group, exactly.")
    include_originals: bool = Field(False, description="Write the originals too, at the end.")
    labels: Annotated[tuple[Text, ...], AfterValidator(_distinct)] | None = Field(
        None, description="The order in which labels are numbered."
    )
    test: Paths = Field((), description="Real samples to write as the test split.")
    shard_size: Count | None = Field(None, description="The most samples in one file.")
    split_by: Annotated[Literal["writer"] | None, Lower] = Field(
        None, description="`writer` gives each writer a data set, and implies `by_writer`."
    )


class Top(Section):
    seed: Annotated[int, Field(ge=0, lt=2**63), BeforeValidator(_number)] = Field(
        0, description="The same seed gives the same bytes."
    )


class Chance(Section):
    p: Annotated[float, Field(ge=0, le=1), BeforeValidator(_number)] = Field(
        1, description="The share of samples that get the step."
    )
    weight: Annotated[float, Field(ge=0, le=1e9), BeforeValidator(_number)] = Field(
        1, description="In `one_of`: how often the branch is chosen, against the others."
    )
