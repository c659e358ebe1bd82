"""Pen strokes to Freeman codes with anchors, and a solved analogy back to a pen stroke."""

from libc.math cimport M_PI, cos, fabs, sin, tan
from libc.stdint cimport int64_t, uint8_t

cdef enum:
    # Codes 1 to 16 are directions, from rightward on, anticlockwise as seen.
    GAP = 0
    DIRECTIONS = 16
    PEN_DOWN = 17
    PEN_UP = 18
    CUSP = 19
    HIGHEST = 20
    LOWEST = 21

SYMBOLS = LOWEST + 1

cdef double BORDERS[4]
cdef double UNIT[DIRECTIONS + 1][2]
BORDERS[:] = [tan((2 * k + 1) * M_PI / 16) for k in range(4)]
UNIT[:] = [[cos((k - 1) * M_PI / 8), -sin((k - 1) * M_PI / 8)] for k in range(DIRECTIONS + 1)]


cdef inline bint is_direction(uint8_t symbol) noexcept nogil:
    return GAP < symbol <= DIRECTIONS


cdef inline uint8_t direction(double dx, double dy) noexcept nogil:
    cdef int k, sector = 0
    for k in range(4):
        sector += fabs(dy) > BORDERS[k] * fabs(dx)
    if dx < 0:
        sector = 8 - sector
    return 1 + ((16 - sector) & 15 if dy > 0 else sector)


def mark_extrema(const double[:, ::1] points, const int64_t[::1] starts, double swing,
                 uint8_t[::1] anchors):
    """Mark each highest and lowest point that the pen leaves by `swing` on both sides."""
    cdef Py_ssize_t s, p, top, bottom
    cdef uint8_t awaited
    with nogil:
        for s in range(starts.shape[0] - 1):
            top = bottom = starts[s]
            awaited = GAP
            for p in range(starts[s] + 1, starts[s + 1]):
                if points[p, 1] < points[top, 1]:
                    top = p
                if points[p, 1] > points[bottom, 1]:
                    bottom = p
                if awaited != LOWEST and points[p, 1] - points[top, 1] > swing:
                    anchors[top] = awaited or anchors[top]
                    awaited, bottom = LOWEST, p
                elif awaited != HIGHEST and points[bottom, 1] - points[p, 1] > swing:
                    anchors[bottom] = awaited or anchors[bottom]
                    awaited, top = HIGHEST, p


def mark_cusps(const int64_t[::1] starts, const double[::1] distances, const uint8_t[::1] corners,
               double apart, uint8_t[::1] anchors):
    """Mark the corners that are no extremum, nor within `apart` of one."""
    cdef Py_ssize_t s, p, last
    with nogil:
        for s in range(starts.shape[0] - 1):
            last = -1
            for p in range(starts[s] + 1, starts[s + 1] - 1):
                if not (anchors[p] or corners[p]):
                    continue
                anchors[p] = anchors[p] or CUSP
                if last >= 0 and distances[p] - distances[last] < apart:
                    if anchors[p] == CUSP:
                        anchors[p] = GAP
                        continue
                    if anchors[last] == CUSP:
                        anchors[last] = GAP
                last = p


def encode(const double[:, ::1] points, const int64_t[::1] starts, const double[::1] distances,
           const uint8_t[::1] anchors, const int64_t[::1] strokes, const uint8_t[::1] backward,
           const double[::1] steps, uint8_t[::1] symbols, double[:, ::1] places, int64_t[::1] ends):
    """Code the chosen strokes. `places` gets where, and when, the pen is after each symbol."""
    cdef Py_ssize_t n, k, axis, p, q, anchor, first, last, way, count, at = 0
    cdef double length, goal, share
    with nogil:
        ends[0] = 0
        for n in range(strokes.shape[0]):
            first, last, way = starts[strokes[n]], starts[strokes[n] + 1] - 1, 1
            if backward[n]:
                first, last, way = last, first, -1
            symbols[at] = PEN_DOWN
            for axis in range(3):
                places[at, axis] = points[first, axis]
            at += 1
            anchor = p = first
            while True:
                if p != last:
                    p += way
                    if p != last and not anchors[p]:
                        continue
                # Whole steps fill the way between two anchors, and the outer two take the rest.
                length = way * (distances[p] - distances[anchor])
                count = max(1, <Py_ssize_t>(length / steps[n] + 0.5)) if length > 0 else 0
                q = anchor + way
                for k in range(1, count + 1):
                    share = 0
                    if k < count:
                        goal = distances[anchor] + way * (length / 2 + (k - count / 2.0) * steps[n])
                        while way * (goal - distances[q]) > 0:
                            q += way
                        share = (distances[q] - goal) / (distances[q] - distances[q - way])
                    else:
                        q = p
                    for axis in range(3):
                        places[at, axis] = (
                            points[q, axis] + share * (points[q - way, axis] - points[q, axis])
                        )
                    symbols[at] = direction(
                        places[at, 0] - places[at - 1, 0], places[at, 1] - places[at - 1, 1]
                    )
                    at += 1
                symbols[at] = PEN_UP if p == last else anchors[p]
                for axis in range(3):
                    places[at, axis] = points[p, axis]
                at += 1
                anchor = p
                if p == last:
                    break
            ends[n + 1] = at


cdef void settle(double[:, ::1] out, double[:, ::1] facing, Py_ssize_t first, Py_ssize_t last,
                 const double[:, ::1] places, Py_ssize_t since, Py_ssize_t* place,
                 double carried) noexcept nogil:
    """Finish x from `first` to `last`, which is aligned with `place` in u, v and w.

    A share of the chain's drift from v + w - u is spread over its steps, and they are smoothed.
    They face the part of w from `since` on, and take its times.
    """
    cdef Py_ssize_t p, q, axis, until = place[2] - 1
    cdef double way, before, now, drift
    for p in range(first + 1, last + 1):
        way = since + (p - first) * (until - since) / <double>(last - first)
        q = <Py_ssize_t>way
        for axis in range(3):
            facing[p, axis] = places[q, axis] + (way - q) * (places[q + 1, axis] - places[q, axis])
        out[p, 2] = facing[p, 2]
    for axis in range(2):
        drift = places[place[1], axis] + places[place[2], axis] - places[place[0], axis]
        drift = carried * (drift - out[last, axis]) / (last - first)
        for p in range(first + 1, last + 1):
            out[p, axis] += (p - first) * drift
        before = out[first, axis]
        for p in range(first + 1, last):
            now = out[p, axis]
            out[p, axis] = (before + 4 * now + out[p + 1, axis]) / 6
            before = now


def decode(const uint8_t[::1] symbols, const double[:, ::1] places, const int64_t[::1] starts,
           const uint8_t[:, ::1] columns, const int64_t[::1] column_starts, const double[::1] steps,
           double fidelity, double[:, ::1] out, double[:, ::1] facing, int64_t[::1] ends):
    """Draw the x of each alignment between coded strokes 3n, 3n + 1 and 3n + 2.

    `facing` gets the place in w that each point of x stands for.
    """
    cdef Py_ssize_t n, s, axis, column, stop, pin, since, p, at = 0
    cdef Py_ssize_t place[3]
    cdef Py_ssize_t following[3]
    cdef uint8_t move, symbol, code
    cdef double dx, dy, along, across, weight, carried
    with nogil:
        ends[0] = 0
        for n in range(steps.shape[0]):
            for s in range(3):
                place[s] = following[s] = starts[3 * n + s]
            pin, since = at, place[2]
            for axis in range(3):
                facing[at, axis] = out[at, axis] = places[since, axis]
            for axis in range(2):
                out[at, axis] += places[place[1], axis] - places[place[0], axis]
            # A dot in w, which is a pen down and a pen up, stays a dot.
            if starts[3 * n + 3] - since == 2:
                at += 1
                ends[n + 1] = at
                continue
            # Nor may a speck of a step or two grow to whole steps.
            carried = fidelity if starts[3 * n + 3] - since > 4 else 1
            stop = column_starts[n + 1]
            while stop > column_starts[n] and not is_direction(columns[stop - 1, 1]):
                stop -= 1
            for column in range(column_starts[n], stop):
                move, symbol = columns[column, 0], columns[column, 1]
                # What rounding to a code took from the parents' steps is in proportion too.
                along, across = steps[n], 0
                for s in range(3):
                    if not move >> s & 1:
                        continue
                    p = place[s] = following[s]
                    following[s] += 1
                    code, weight = symbols[p], carried if s else -carried
                    if is_direction(code):
                        dx, dy = places[p, 0] - places[p - 1, 0], places[p, 1] - places[p - 1, 1]
                        along += weight * (dx * UNIT[code][0] + dy * UNIT[code][1] - steps[n])
                        across += weight * (dy * UNIT[code][0] - dx * UNIT[code][1])
                if is_direction(symbol):
                    along = max(along, steps[n] / 4)
                    at += 1
                    out[at, 0] = out[at - 1, 0] + along * UNIT[symbol][0] - across * UNIT[symbol][1]
                    out[at, 1] = out[at - 1, 1] + along * UNIT[symbol][1] + across * UNIT[symbol][0]
                elif move & 4 and symbols[place[2]] > PEN_UP and at > pin:
                    settle(out, facing, pin, at, places, since, place, carried)
                    pin, since = at, place[2]
            if at == pin:  # x spells no step, but a line must not become a dot.
                at += 1
                out[at, 0], out[at, 1] = out[pin, 0], out[pin, 1]
            for s in range(3):
                place[s] = starts[3 * n + s + 1] - 1
            settle(out, facing, pin, at, places, since, place, carried)
            at += 1
            ends[n + 1] = at
