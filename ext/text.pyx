"""Print samples as text, by templates.

A template is bytes in which the codes below stand for values; formats/_printing.py makes them.
"""

from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.conversion cimport PyOS_double_to_string
from cpython.mem cimport PyMem_Free
from libc.math cimport fabs, isnan, rint
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, realloc
from libc.string cimport memcpy, strlen

cdef enum:
    X, Y, T, LABEL, WRITER, EXTRA, NUMBER, STROKE, LAST_STROKE

CODES = ("x", "y", "t", "label", "writer", "extra", "number", "stroke", "last_stroke")

cdef enum:
    OPEN, OPEN_STROKE, POINT, NEXT_POINT, CLOSE_STROKE, NEXT_STROKE, CLOSE, PARTS

cdef enum:
    WIDEST = 32  # No number takes more bytes.
    MOST_DECIMALS = 18

cdef double TENS[MOST_DECIMALS + 1]
TENS[:] = [float(10 ** power) for power in range(<object> (MOST_DECIMALS + 1))]

cdef struct Text:
    const char* start
    Py_ssize_t size

cdef struct Page:
    char* start
    Py_ssize_t size, capacity
    int decimals[3]
    Text texts[3]
    int64_t counters[3]


cdef inline char* room(Page* page, Py_ssize_t size) except NULL nogil:
    """Where `size` more bytes can go."""
    cdef char* grown
    if page.size + size >= page.capacity:
        page.capacity = 2 * (page.size + size) + 65536
        grown = <char*> realloc(page.start, page.capacity)
        if grown == NULL:
            with gil:
                raise MemoryError()
        page.start = grown
    return page.start + page.size


cdef inline char* print_digits(char* at, uint64_t value, int decimals) noexcept nogil:
    """Print value / 10 ** decimals."""
    cdef int i, count = decimals + 1
    while count <= MOST_DECIMALS and <double> <int64_t> value >= TENS[count]:
        count += 1
    cdef char* end = at + count + (decimals > 0)
    at = end
    for i in range(count):
        if i == decimals and i:
            at -= 1
            at[0] = b"."
        at -= 1
        at[0] = <char> (48 + value % 10)
        value //= 10
    return end


cdef inline bint is_exact(double value, int decimals) noexcept nogil:
    """Whether so many decimals, in 15 digits or fewer, read back as this very number."""
    cdef double whole = rint(value * TENS[decimals])
    return whole < 1e15 and whole / TENS[decimals] == value


cdef char* print_repr(char* at, double value) except NULL with gil:
    cdef char* text = PyOS_double_to_string(value, b"r", 0, 0, NULL)
    cdef size_t size = strlen(text)
    memcpy(at, text, size)
    PyMem_Free(text)
    return at + size


cdef inline char* print_number(char* at, double value, int* usual) except NULL nogil:
    """Print the shortest text that reads back exactly. `usual` is a first guess at its decimals."""
    cdef int decimals = usual[0]
    if value < 0:
        at[0] = b"-"
        at += 1
    value = fabs(value)
    if not is_exact(value, decimals):
        for decimals in range(MOST_DECIMALS + 1):
            if is_exact(value, decimals):
                break
        else:
            return print_repr(at, value)
        usual[0] = decimals
    cdef uint64_t whole = <int64_t> rint(value * TENS[decimals])
    while decimals and whole % 10 == 0:
        whole //= 10
        decimals -= 1
    return print_digits(at, whole, decimals)


cdef inline int fill(Page* page, Text template, const double* point) except -1 nogil:
    """Print a template."""
    cdef Py_ssize_t i
    cdef uint8_t code
    cdef Text text
    cdef char* at = room(page, WIDEST * template.size)
    for i in range(template.size):
        code = template.start[i]
        if code > LAST_STROKE:
            at[0] = code
            at += 1
        elif code <= T:
            at = print_number(at, point[code], &page.decimals[code])
        elif code >= NUMBER:
            at = print_digits(at, page.counters[code - NUMBER], 0)
        else:
            text = page.texts[code - LABEL]
            page.size = at - page.start
            at = room(page, text.size + WIDEST * template.size)
            memcpy(at, text.start, text.size)
            at += text.size
    page.size = at - page.start
    return 0


cdef class Printer:
    """Prints one block, once.

    Sample i has the number `first + i`. Its label, writer and extra text are `words[a:b]`, with
    a and b from `spans[0:3, i]`.
    """

    cdef Page page
    cdef bytes words
    cdef const char* letters
    cdef const int64_t[:, :, ::1] spans
    cdef int64_t first

    def __init__(self, bytes words, const int64_t[:, :, ::1] spans, int64_t first):
        self.words, self.spans, self.first = words, spans, first
        self.letters = self.words

    def __dealloc__(self):
        free(self.page.start)

    cdef void begin(self, Py_ssize_t i) noexcept nogil:
        cdef int k
        for k in range(3):
            self.page.texts[k].start = self.letters + self.spans[k, i, 0]
            self.page.texts[k].size = self.spans[k, i, 1] - self.spans[k, i, 0]
        self.page.counters[0] = self.first + i

    cdef bytes printed(self):
        cdef bytes text = PyBytes_FromStringAndSize(NULL, self.page.size)
        cdef char* start = text
        with nogil:
            memcpy(start, self.page.start, self.page.size)
        return text

    def strokes(self, const double[:, ::1] points, const int64_t[::1] stroke_offsets,
                const int64_t[::1] sample_offsets, tuple templates):
        """`templates` has the seven parts of a sample without times, then of one with them."""
        cdef Text parts[2 * PARTS]
        cdef Text* part
        cdef Page* page = &self.page
        cdef Py_ssize_t i, s, p, first
        for i in range(2 * PARTS):
            parts[i].start, parts[i].size = <bytes> templates[i], len(templates[i])
        with nogil:
            for i in range(sample_offsets.shape[0] - 1):
                self.begin(i)
                first = sample_offsets[i]
                part = &parts[0 if isnan(points[stroke_offsets[first], 2]) else <int> PARTS]
                page.counters[2] = sample_offsets[i + 1] - first - 1
                fill(page, part[<int> OPEN], NULL)
                for s in range(first, sample_offsets[i + 1]):
                    page.counters[1] = s - first
                    fill(page, part[<int> (NEXT_STROKE if s > first else OPEN_STROKE)], NULL)
                    fill(page, part[<int> POINT], &points[stroke_offsets[s], 0])
                    for p in range(stroke_offsets[s] + 1, stroke_offsets[s + 1]):
                        fill(page, part[<int> NEXT_POINT], &points[p, 0])
                    fill(page, part[<int> CLOSE_STROKE], NULL)
                fill(page, part[<int> CLOSE], NULL)
        return self.printed()

    def pixels(self, const uint8_t[:, ::1] rows, bytes opening):
        """A line for each row: `opening`, then its values with commas between."""
        cdef Text template = Text(opening, len(opening))
        cdef Page* page = &self.page
        cdef Py_ssize_t i, p
        cdef char* at
        cdef char cells[256][4]
        cdef int sizes[256]
        with nogil:
            for i in range(256):
                at = print_digits(cells[i], i, 0)
                at[0] = b","
                sizes[i] = at + 1 - cells[i]
            for i in range(rows.shape[0]):
                self.begin(i)
                fill(page, template, NULL)
                at = room(page, 4 * rows.shape[1])
                for p in range(rows.shape[1]):
                    memcpy(at, cells[rows[i, p]], 4)
                    at += sizes[rows[i, p]]
                (at - 1)[0] = b"\n"
                page.size = at - page.start
        return self.printed()
