"""WebDataset: a tar in which the members of a sample share a name."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import orjson

from synthgen.dataset import Dataset
from synthgen.formats import _limits, _pictures
from synthgen.formats._entries import is_hidden, member_parts
from synthgen.formats._names import id_prefix, is_synthetic, suffix_of
from synthgen.formats._sample import Sample
from synthgen.formats._source import Source
from synthgen.formats.base import Format, Layout, Pieces

if TYPE_CHECKING:
    from tarfile import TarFile

BLOCK = 512
NOT_SHARD = "it is a tar of folders, not a WebDataset. Unpack it, or pack it as a zip."


class Member(NamedTuple):
    key: str
    field: str
    data: bytes


class Webdataset(Format):
    """For each sample a picture, its class number in `.cls`, and its names in `.json`."""

    writes = ("images",)

    def recognise(self, source: Source) -> bool:
        return source.head[257:262] == b"ustar" and b"\0" in source.head[100:265]

    def read(self, source: Source) -> Iterator[Sample]:
        import tarfile

        try:
            with tarfile.open(fileobj=source.stream, mode="r|") as tar:
                for key, members in groupby(_members(tar, source), lambda member: member.key):
                    try:
                        yield from _samples(key, list(members), source)
                    except ValueError as error:
                        source.reject(error, f"sample {key}")
                # tarfile takes a missing or broken header for the end.
                if tar.fileobj.read(BLOCK) != bytes(BLOCK):
                    raise tarfile.ReadError("its end is missing")
        except (tarfile.TarError, ValueError, RecursionError, OverflowError) as error:
            raise source.error(
                f"it is damaged or cut short ({error}). Get a whole copy."
            ) from error
        while source.stream.read(1 << 20):
            pass  # Only at its end does a compressed stream prove sound.

    def encode(self, block: Dataset, start: int, layout: Layout) -> Pieces:
        values, parts = layout.labels.encode(block.labels).tolist(), []
        labels, writers = block.labels.tolist(), block.writers.tolist()
        for i, picture in enumerate(_pictures.encode(block)):
            key, names = f"{id_prefix(block.synthetic)}{start + i:08}", {"label": labels[i]}
            if layout.writers:
                names["writer"] = writers[i]
            fields = {"cls": b"%d" % values[i], "json": orjson.dumps(names), "png": picture}
            for field, data in fields.items():
                parts += [_header(f"{key}.{field}", len(data)), data, bytes(-len(data) % BLOCK)]
        return _file(layout, b"".join(parts))

    def tail(self, layout: Layout) -> Pieces:
        return _file(layout, bytes(2 * BLOCK))


def _file(layout: Layout, data: bytes) -> Pieces:
    return {f"{layout.split}-{layout.shard:06}.tar": data}


@lru_cache(maxsize=4096)
def _nameless(size: int) -> bytes:
    import tarfile

    member = tarfile.TarInfo()
    member.size = size
    return member.tobuf(tarfile.USTAR_FORMAT)


def _header(name: str, size: int) -> bytes:
    """Headers of one size differ only in the name, at the start, and in the sum of their bytes."""
    blank, letters = _nameless(size), name.encode()
    checksum = b"%06o" % (int(blank[148:154], 8) + sum(letters))
    return letters + blank[len(letters) : 148] + checksum + blank[154:]


def _members(tar: "TarFile", source: Source) -> Iterator[Member]:
    while member := tar.next():
        tar.members.clear()  # type: ignore[attr-defined]
        parts = member_parts(member.name, source.title)
        if not 0 <= member.size <= _limits.WHOLE or member.issparse():
            cause = f"it claims {member.size:,} bytes, or is sparse. Remove it."
            raise source.error(cause, f"member {member.name}")
        if member.isfile() and parts and not any(map(is_hidden, parts)):
            key, _, field = parts[-1].partition(".")
            if field:
                # The stream stands at the content, and `extractfile` costs more than the reading.
                content = tar.fileobj.read(member.size)
                if len(content) < member.size:
                    raise ValueError("unexpected end of data")
                yield Member("/".join([*parts[:-1], key]), field.lower(), content)


def _samples(key: str, members: list[Member], source: Source) -> Iterator[Sample]:
    fields = {member.field: member.data for member in members}
    pictures = [m for m in members if suffix_of(f".{m.field}") in _pictures.SUFFIXES]
    if "/" in key and len(pictures) == len(members):
        raise source.error(NOT_SHARD)
    if not pictures:
        if "cls" in fields:
            raise ValueError("it has no picture. Keep the members of a sample side by side.")
        source.warn("members that belong to no picture are left out. Unpack it to read those.")
        return
    if len(pictures) > 1 or len(fields) < len(members):
        raise ValueError("it has several pictures or labels. Keep dots out of the samples' names.")
    try:
        names = orjson.loads(fields.get("json", b"{}"))
    except orjson.JSONDecodeError as error:
        raise ValueError(f"its .json is not valid ({error}). Repair it.") from error
    names = names if isinstance(names, dict) else {}
    label = names.get("label", fields.get("cls", fields.get("txt", b"")).strip())
    pixels = _pictures.decode(pictures[0].data, source)
    yield Sample(f"sample {key}", pixels, label, names.get("writer"), None, is_synthetic(key))
