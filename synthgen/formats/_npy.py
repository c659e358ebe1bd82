"""NumPy's arrays, read a block at a time, and their pickles without running them."""

import io
import pickle
import pickletools
import re
import struct
import sys
import warnings
from collections.abc import Callable, Iterator
from typing import IO, Any, ClassVar

import numpy as np
from numpy.lib import format as npy

from synthgen.formats import _limits
from synthgen.formats._arrays import Array, read_rows
from synthgen.formats._entries import Meter

MAGIC = b"\x93NUMPY"
FOREIGN = "its pickle holds more than arrays, and could run code. Save plain arrays."
UNPICKLING = (
    pickle.PickleError,
    struct.error,
    EOFError,
    ValueError,
    TypeError,
    AttributeError,
    IndexError,
    OverflowError,
)
HARMLESS = re.compile(
    r"PROTO|FRAME|STOP|MARK|NONE|NEWTRUE|NEWFALSE|BININT[12]?|LONG1|BINFLOAT|(STACK_)?GLOBAL"
    r"|(SHORT_)?BIN(STRING|BYTES|UNICODE)|EMPTY_(LIST|TUPLE)|TUPLE[123]?|APPENDS?|REDUCE|BUILD"
    r"|MEMOIZE|(LONG_)?BIN(GET|PUT)"
)


class Stored:
    """An array whose header has been read."""

    def __init__(self, name: str, stream: IO[bytes]) -> None:
        self.name, self.stream = name, stream
        try:
            with warnings.catch_warnings(action="ignore"):
                old = npy.read_magic(stream) == (1, 0)
                read_header = npy.read_array_header_1_0 if old else npy.read_array_header_2_0
                self.shape, self.fortran, self.dtype = read_header(stream)
        except Exception as error:  # It is parsed as Python source, with all the errors of that.
            raise ValueError(f"the header of {name!r} is damaged. Get a sound copy.") from error
        if self.dtype.kind not in "biufSUO":
            raise ValueError(f"{name!r} is of type {self.dtype}. Save plain arrays.")

    @property
    def count(self) -> int:
        return self.shape[0] if self.shape else 1

    def blocks(self) -> Iterator[Array]:
        if self.dtype.hasobject:
            raise ValueError(f"{self.name!r} holds Python objects. Save it as an array of numbers.")
        if not self.fortran:
            yield from read_rows(self.stream, self.dtype, self.shape or (1,))
        elif self.count:
            whole = np.concatenate(
                list(read_rows(self.stream, self.dtype, self.shape[::-1] or (1,)))
            )
            yield from np.array_split(whole.T, whole.nbytes // _limits.BLOCK_BYTES + 1)

    def whole(self) -> Array:
        values: Array = np.concatenate(list(self.blocks()) or [np.empty(0, self.dtype)])
        if values.dtype.kind == "U":
            letters = np.frombuffer(values.tobytes(), f"{values.dtype.byteorder}u4")
            if letters.max(initial=0) > sys.maxunicode:
                raise ValueError(f"the text in {self.name!r} is damaged. Get a sound copy.")
        return values

    def objects(self, meter: Meter) -> Iterator[Any]:
        """The items of an array of objects: arrays of numbers, or plain values."""
        data = self.stream.read(_limits.WHOLE)
        try:
            items = _Unpickler(io.BytesIO(data), encoding="latin1").load().state[4]
            for item in items:
                if isinstance(item, _Call):
                    item = item.array()
                    meter.grow(item.nbytes)
                yield item
        except KeyError as error:
            raise ValueError(FOREIGN) from error
        except UNPICKLING as error:
            raise ValueError(
                f"the pickle in {self.name!r} is damaged. Get a sound copy."
            ) from error


class _Call:
    """Stands in for NumPy's constructors, and only notes what it is given."""

    __slots__ = ("arguments", "state")

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state

    def array(self) -> Array:
        _, shape, dtype, fortran, data = self.state
        code = dtype.state[1] + dtype.arguments[0]
        if not re.fullmatch(r"[<>|=][biuf][1248]", code):
            raise KeyError(code)
        values = np.frombuffer(data.encode("latin1") if isinstance(data, str) else data, code)
        return values.reshape(shape, order="F" if fortran else "C")


class _Unpickler(pickle._Unpickler):
    """The Python unpickler, whose opcodes can be limited. Anything else is a KeyError."""

    dispatch: ClassVar[dict[int, Callable[[Any], None]]] = {
        ord(opcode.code): pickle._Unpickler.dispatch[ord(opcode.code)]
        for opcode in pickletools.opcodes
        if HARMLESS.fullmatch(opcode.name)
    }

    def find_class(self, module: str, name: str) -> type:
        if module.partition(".")[0] != "numpy" or name not in ("ndarray", "dtype", "_reconstruct"):
            raise KeyError(name)
        return _Call
