"""Analogical proportion between sequences: the dissimilarity of four, and solving for the fourth.

Symbol 0 is the gap. A move is a set of bits that says which sequences advance: 1 for u, 2 for v,
4 for w and 8 for x.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.stdlib cimport free, realloc

cdef enum:
    GAP = 0
    # The most cells in a table, and the most steps that one search may weigh.
    LIMIT = 1 << 21

cdef int64_t NEVER = 1LL << 60
MOST_CELLS = LIMIT


def dissimilarity(const uint8_t[::1] u, const uint8_t[::1] v, const uint8_t[::1] w,
                  const uint8_t[::1] x, const uint8_t[:, :, :, ::1] ad,
                  int64_t[:, :, :, ::1] table):
    """ADS. Each sequence has a gap in front, and `table` holds two slices of the 4-D table."""
    cdef Py_ssize_t i, j, k, m, move, a, b, c, d
    cdef int64_t best
    with nogil:
        for i in range(u.shape[0]):
            for j in range(v.shape[0]):
                for k in range(w.shape[0]):
                    for m in range(x.shape[0]):
                        best = NEVER if i + j + k + m else 0
                        for move in range(1, 16):
                            a, b, c, d = move & 1, move >> 1 & 1, move >> 2 & 1, move >> 3
                            if a <= i and b <= j and c <= k and d <= m:
                                best = min(best, table[(i - a) & 1, j - b, k - c, m - d]
                                           + ad[a * u[i], b * v[j], c * w[k], d * x[m]])
                        table[i & 1, j, k, m] = best
    return table[(u.shape[0] - 1) & 1, v.shape[0] - 1, w.shape[0] - 1, x.shape[0] - 1]


cdef struct Window:
    # The places in v, or in w, that each place in u may face: a band along the diagonal.
    Py_ssize_t length, along, radius, width, margin


cdef inline Window window(Py_ssize_t length, Py_ssize_t along, Py_ssize_t radius) noexcept nogil:
    cdef Py_ssize_t slide = length // max(along, 1) + 1
    cdef Py_ssize_t width = min(length + 1, 2 * radius + slide)
    return Window(length, max(along, 1), radius, width, min(slide, length + 1 - width))


cdef inline Py_ssize_t opening(Window band, Py_ssize_t i) noexcept nogil:
    """The first place that faces place i of u."""
    cdef Py_ssize_t first = (2 * i * band.length + band.along) // (2 * band.along) - band.radius
    return max(0, min(first, band.length + 1 - band.width))


cdef struct Step:
    # A move out of step `source`, which writes the symbol that is `choice`-th cheapest for it.
    int64_t cost  # of the alignment up to here
    int64_t total  # and of the cheapest way to finish it
    uint64_t spelt  # a hash of x so far
    int32_t source, rival  # `rival` is the step that was last taken into the same cell
    int32_t i, j, k
    uint8_t move, choice, symbol


cdef void* grow(void* memory, size_t size) except NULL nogil:
    memory = realloc(memory, size)
    if memory == NULL:
        with gil:
            raise MemoryError()
    return memory


@cython.final
cdef class Solver:
    """Solves u : v :: w : x. It holds scratch memory, so each thread needs its own.

    For three symbols, `choices[a, b, c]` lists every fourth from the cheapest up, `costs[a, b, c]`
    what each costs, and `least[a, b, c]` is the first of those costs.
    """

    cdef const uint8_t[:, :, :, ::1] choices
    cdef const int32_t[:, :, :, ::1] costs
    cdef const int32_t[:, :, ::1] least
    cdef const uint8_t[::1] symbols
    cdef Py_ssize_t first[3]
    cdef Py_ssize_t length[3]
    # Cell (i, j, k) is at `planes[i] + j * stride + k`. `rest` is the cheapest way from there to
    # the end, and `taken` the last step into it.
    cdef Py_ssize_t stride, cell_room, step_room, step_count, waiting
    cdef Py_ssize_t* planes
    cdef int64_t* rest
    cdef int32_t* taken
    cdef Step* steps
    cdef int32_t* heap

    def __init__(self, choices, costs, least):
        self.choices, self.costs, self.least = choices, costs, least

    def __dealloc__(self):
        free(self.planes)
        free(self.rest)
        free(self.taken)
        free(self.steps)
        free(self.heap)

    cdef inline uint8_t at(self, int sequence, Py_ssize_t place) noexcept nogil:
        return self.symbols[self.first[sequence] + place] if place < self.length[sequence] else GAP

    cdef int fill(self, Py_ssize_t radius) except -1 nogil:
        """The 3-D table with its 7 moves, from the end backward. False if it is too large."""
        cdef Py_ssize_t i, j, k, cell, first_j, first_k, last = self.length[0]
        cdef Window v = window(self.length[1], last, radius)
        cdef Window w = window(self.length[2], last, radius)
        # A margin of cells that lead nowhere surrounds each plane, so no move needs a check.
        cdef Py_ssize_t stride = w.margin + w.width + 1, area = (v.margin + v.width + 1) * stride
        cdef Py_ssize_t cells = (last + 2) * area
        cdef int64_t best
        cdef int64_t *here
        cdef const int64_t *ahead
        cdef const int32_t *both
        cdef const int32_t *only_u
        cdef const int32_t *only_v
        cdef const int32_t *neither = &self.least[GAP, GAP, 0]
        cdef uint8_t c
        if cells > LIMIT:
            return False
        if cells > self.cell_room:
            self.planes = <Py_ssize_t*>grow(self.planes, cells * sizeof(Py_ssize_t))
            self.rest = <int64_t*>grow(self.rest, cells * sizeof(int64_t))
            self.taken = <int32_t*>grow(self.taken, cells * sizeof(int32_t))
            self.cell_room = cells
        self.stride = stride
        for cell in range(cells):
            self.rest[cell], self.taken[cell] = NEVER, -1
        for i in range(last, -1, -1):
            first_j, first_k = opening(v, i), opening(w, i)
            self.planes[i] = i * area + (v.margin - first_j) * stride + w.margin - first_k
            if i == last:
                self.planes[i + 1] = self.planes[i] + area
                self.rest[self.planes[i] + v.length * stride + w.length] = 0
            only_u = &self.least[self.at(0, i), GAP, 0]
            for j in range(first_j + v.width - 1, first_j - 1, -1):
                both = &self.least[self.at(0, i), self.at(1, j), 0]
                only_v = &self.least[GAP, self.at(1, j), 0]
                here = self.rest + (self.planes[i] + j * stride + first_k)
                ahead = self.rest + (self.planes[i + 1] + j * stride + first_k)
                best = NEVER
                for k in range(w.width - 1, -1, -1):
                    c = self.at(2, first_k + k)
                    best = min(
                        here[k],
                        ahead[k] + only_u[GAP],
                        here[stride + k] + only_v[GAP],
                        ahead[stride + k] + both[GAP],
                        ahead[k + 1] + only_u[c],
                        here[stride + k + 1] + only_v[c],
                        ahead[stride + k + 1] + both[c],
                        best + neither[c],
                    )
                    here[k] = best
        return True

    cdef inline bint sooner(self, int32_t a, int32_t b) noexcept nogil:
        """Among equal steps the newest goes first, which follows one alignment to its end."""
        if self.steps[a].total == self.steps[b].total:
            return a > b
        return self.steps[a].total < self.steps[b].total

    cdef inline void offer(self, int32_t source, uint8_t move, uint8_t choice) noexcept nogil:
        """Put a step on the heap, unless it leads nowhere."""
        cdef const Step* old = &self.steps[source]
        cdef Step* new = &self.steps[self.step_count]
        cdef Py_ssize_t place = self.waiting
        cdef uint8_t a = self.at(0, old.i) if move & 1 else GAP
        cdef uint8_t b = self.at(1, old.j) if move & 2 else GAP
        cdef uint8_t c = self.at(2, old.k) if move & 4 else GAP
        new.i, new.j, new.k = old.i + (move & 1), old.j + (move >> 1 & 1), old.k + (move >> 2)
        new.cost = old.cost + self.costs[a, b, c, choice]
        new.total = new.cost + self.rest[self.cell(new)]
        if new.total >= NEVER:
            return
        new.source, new.move, new.choice = source, move, choice
        new.symbol, new.spelt = self.choices[a, b, c, choice], old.spelt
        while place and self.sooner(self.step_count, self.heap[(place - 1) >> 1]):
            self.heap[place] = self.heap[(place - 1) >> 1]
            place = (place - 1) >> 1
        self.heap[place] = self.step_count
        self.step_count += 1
        self.waiting += 1

    cdef inline int32_t pop(self) noexcept nogil:
        cdef int32_t top = self.heap[0], moved = self.heap[self.waiting - 1]
        cdef Py_ssize_t place = 0, child = 1
        self.waiting -= 1
        while child < self.waiting:
            if child + 1 < self.waiting and self.sooner(self.heap[child + 1], self.heap[child]):
                child += 1
            if self.sooner(moved, self.heap[child]):
                break
            self.heap[place] = self.heap[child]
            place, child = child, 2 * child + 1
        self.heap[place] = moved
        return top

    cdef inline Py_ssize_t cell(self, const Step* step) noexcept nogil:
        return self.planes[step.i] + step.j * self.stride + step.k

    cdef inline bint is_new(self, int32_t index) noexcept nogil:
        """Take a step, unless a cheaper one has spelt the same on its way to the same cell."""
        cdef Step* step = &self.steps[index]
        cdef int32_t rival = self.taken[self.cell(step)]
        if step.symbol != GAP:
            step.spelt = (step.spelt ^ step.spelt >> 29 ^ step.symbol) * 0x9E3779B97F4A7C15ULL
        step.rival = rival
        while rival >= 0:
            if self.steps[rival].spelt == step.spelt:
                return False
            rival = self.steps[rival].rival
        self.taken[self.cell(step)] = index
        return True

    cdef int32_t search(self, Py_ssize_t rank) except -2 nogil:
        """The last step of the x that has `rank` distinct ones before it, or -1.

        Best first, guided by the table, which is exact: alignments end in order of their cost.
        """
        cdef int32_t index = 0
        cdef uint8_t move
        cdef Step step = Step(0, 0, 0x2545F4914F6CDD1DULL, -1, -1, 0, 0, 0, 0, 0, GAP)
        self.step_count, self.waiting = 1, 0
        while self.step_count < LIMIT:
            if self.step_count + 9 > self.step_room:
                self.step_room = 2 * self.step_room + 1024
                self.steps = <Step*>grow(self.steps, self.step_room * sizeof(Step))
                self.heap = <int32_t*>grow(self.heap, self.step_room * sizeof(int32_t))
            if index == 0:
                self.steps[0] = step
            step = self.steps[index]
            if index and step.choice + 1 < self.costs.shape[3]:
                self.offer(step.source, step.move, step.choice + 1)
            if self.is_new(index):
                if step.i + step.j + step.k == self.length[0] + self.length[1] + self.length[2]:
                    if rank == 0:
                        return index
                    rank -= 1
                for move in range(8):  # Move 0 inserts a symbol in x alone.
                    self.offer(index, move, 0)
            index = self.pop()
        return -1

    def solve(self, const uint8_t[::1] symbols, const int64_t[::1] starts,
              const int64_t[::1] ranks, const int64_t[::1] radii, uint8_t[:, ::1] columns,
              int64_t[::1] ends, int64_t[::1] totals):
        """Solve equation n, between sequences 3n, 3n + 1 and 3n + 2, within a band of `radii[n]`.

        Its alignment goes to `columns[ends[n]:ends[n + 1]]`, as a move and x's symbol in each, and
        its cost to `totals[n]`. An equation that is too large gets no columns and a cost of -1.
        """
        cdef Py_ssize_t n, s, column
        cdef int32_t last, index
        self.symbols = symbols
        with nogil:
            ends[0] = 0
            for n in range(ranks.shape[0]):
                for s in range(3):
                    self.first[s] = starts[3 * n + s]
                    self.length[s] = starts[3 * n + s + 1] - self.first[s]
                last = self.search(ranks[n]) if self.fill(radii[n]) else -1
                totals[n] = self.steps[last].cost if last >= 0 else -1
                column, index = ends[n], last
                while index > 0:
                    column, index = column + 1, self.steps[index].source
                ends[n + 1], index = column, last
                while index > 0:
                    column -= 1
                    columns[column, 0] = self.steps[index].move
                    columns[column, 1] = self.steps[index].symbol
                    index = self.steps[index].source
