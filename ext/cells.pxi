# Numbers in text.

from cpython.conversion cimport PyOS_string_to_double
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.math cimport NAN
from libc.stdint cimport int64_t, uint64_t


cdef inline bint starts_decimal(const char* at) noexcept:
    return 48 <= at[at[0] == b"."] <= 57


cdef inline const char* decimal(const char* start, double* value) except NULL:
    """Read what `starts_decimal` found, and say where it ends."""
    cdef const char* at = start
    cdef char* end
    cdef uint64_t whole = 0, scale = 0
    while 48 <= at[0] <= 57 or (at[0] == b"." and not scale):
        if at[0] == b".":
            scale = 1
        else:
            whole, scale = 10 * whole + at[0] - 48, 10 * scale
        at += 1
    if at - start > 15 or at[0] in b"eE":
        value[0] = PyOS_string_to_double(start, &end, NULL)
        return end
    # Both are exact as doubles, so their quotient is rounded correctly.
    value[0] = <double> <int64_t> whole / <int64_t> scale if scale else <int64_t> whole
    return at


cdef inline double cell_number(str cell, bint decimal_comma) except? -1:
    """NaN for a blank."""
    cdef const char* start = <const char*> PyUnicode_DATA(cell)
    cdef bint negative = start[0] == b"-"
    cdef double value
    if PyUnicode_KIND(cell) == 1 and starts_decimal(start + negative):
        if decimal(start + negative, &value) - start == PyUnicode_GET_LENGTH(cell):
            return -value if negative else value
    try:
        return float(cell.replace(",", ".") if decimal_comma else cell)
    except ValueError:
        if cell.strip():
            raise ValueError(f"{cell!r:.40} is not a number. Write a plain number.") from None
        return NAN
