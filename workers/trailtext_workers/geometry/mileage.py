"""Gives each vertex of a trail its mile, from mile markers where there are any."""

import bisect

import numpy as np
import pyproj
import shapely
from numpy.typing import NDArray

from trailtext.types import METRES_PER_MILE

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]

GEOD = pyproj.Geod(ellps="WGS84")

_MARKER_REACH_DEGREES = 0.007
"""About half a mile. A marker further from the line belongs to something else."""
_SAME_SPOT_DEGREES = 0.00003


def measure(lines: list[Floats], markers: Floats) -> tuple[list[Floats], Floats, Floats]:
    """The lines in trail order, each vertex's mile, and the markers that agree with the line."""
    markers = markers[np.unique(markers[:, 0], return_index=True)[1]]
    which, positions = _snap(lines, markers)
    if not len(which):
        return lines, _along(lines, with_gaps=False), markers[:0]
    arranged = _arrange(lines, markers, which, positions)
    if any(new is not old for new, old in zip(arranged, lines, strict=True)):
        which, positions = _snap(arranged, markers)
    kept = _rising(which, positions)
    markers = markers[which[kept]]
    # Miles skip at a gap, and its width is the best guide to how many.
    along = _along(arranged, with_gaps=True)
    posts = np.interp(positions[kept], np.arange(len(along)), along)
    miles = np.interp(along, posts, markers[:, 0]) + along - np.clip(along, posts[0], posts[-1])
    if markers[0, 0] > 0 and miles[0] < 0.1 * markers[0, 0] and posts[0] > 0:
        lead_in = along < posts[0]
        miles[lead_in] = along[lead_in] / posts[0] * markers[0, 0]
    return arranged, np.maximum.accumulate(np.maximum(miles, min(0, markers[0, 0]))), markers


def feet_on_segments(points: Floats, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """On a plane: how far along its segment each point's nearest spot is, and how far off."""
    steps, offsets = ends - starts, points - starts
    squares = np.maximum((steps**2).sum(axis=1), 1e-30)
    shares = np.clip((offsets * steps).sum(axis=1) / squares, 0, 1)
    return shares, np.hypot(*(offsets - shares[:, None] * steps).T)


def _along(lines: list[Floats], *, with_gaps: bool) -> Floats:
    steps = np.asarray(GEOD.line_lengths(*np.concatenate(lines).T)) / METRES_PER_MILE
    if not with_gaps:
        steps[_last_vertices(lines)[:-1]] = 0
    return np.concatenate([[0], np.cumsum(steps)])


def _last_vertices(lines: list[Floats]) -> Indexes:
    return np.cumsum([len(line) for line in lines], dtype=np.intp) - 1


def _snap(lines: list[Floats], markers: Floats) -> tuple[Indexes, Floats]:
    """Each marker's index, and where it may lie on the line as a fractional vertex number.

    A marker between two legs of a switchback, or on a stretch walked twice, has several entries.
    """
    if not len(markers):
        return np.empty(0, np.intp), np.empty(0)
    vertices = np.concatenate(lines)
    flat = np.array([np.cos(np.radians(vertices[:, 1].mean())), 1])
    vertices, spots = vertices * flat, markers[:, 1:] * flat
    firsts = np.delete(np.arange(len(vertices)), _last_vertices(lines))
    tree = shapely.STRtree(
        np.asarray(shapely.linestrings(np.stack([vertices[firsts], vertices[firsts + 1]], axis=1)))
    )
    points = np.asarray(shapely.points(spots))
    (near, _), offsets = tree.query_nearest(
        points, max_distance=_MARKER_REACH_DEGREES, return_distance=True, all_matches=False
    )
    if not len(near):
        return np.empty(0, np.intp), np.empty(0)
    hits, segments = tree.query(points[near], "dwithin", offsets * 1.5 + _SAME_SPOT_DEGREES)
    order = np.lexsort((segments, hits))
    which, at = near[hits[order]], firsts[segments[order]]
    shares, offsets = feet_on_segments(spots[which], vertices[at], vertices[at + 1])
    legs = np.cumsum(np.concatenate([[0], (np.diff(which) != 0) | (np.diff(at) != 1)]))
    by_offset = np.lexsort((offsets, legs))
    best = by_offset[np.unique(legs[by_offset], return_index=True)[1]]
    return which[best], (at + shares)[best]


def _rising(which: Indexes, positions: Floats) -> list[int]:
    """The most entries, one a marker at most, whose order on the line is that of their miles."""
    tails: list[float] = []
    holders: list[int] = []
    before: dict[int, int] = {}
    for entry in np.lexsort((-positions, which)).tolist():
        rank = bisect.bisect_left(tails, positions[entry])
        before[entry] = holders[rank - 1] if rank else -1
        tails[rank : rank + 1], holders[rank : rank + 1] = [positions[entry]], [entry]
    chain = holders[-1:]
    while chain and before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return chain[::-1]


def _arrange(
    lines: list[Floats], markers: Floats, which: Indexes, positions: Floats
) -> list[Floats]:
    """Order and turn the parts so that miles rise. One with too few markers follows the last."""
    owners = np.searchsorted(_last_vertices(lines), positions)
    placed: list[tuple[float, int, Floats]] = []
    for number, line in enumerate(lines):
        own, at = which[owners == number], positions[owners == number]
        lead = len(_rising(own, at)) - len(_rising(own, -at))
        if not len(own):
            own = np.hypot(*(markers[:, 1:] - line.mean(axis=0)).T).argmin(keepdims=True)
        placed.append((float(np.median(markers[own, 0])), lead, line))
    placed.sort(key=lambda part: part[0])
    arranged: list[Floats] = []
    for _, lead, line in placed:
        backwards = lead < 0
        if lead == 0 and arranged:
            backwards = _is_nearer(line[-1], line[0], arranged[-1][-1:])
        elif lead == 0 and len(placed) > 1:
            backwards = _is_nearer(line[0], line[-1], placed[1][2][[0, -1]])
        arranged.append(line[::-1] if backwards else line)
    return arranged


def _is_nearer(one: Floats, other: Floats, targets: Floats) -> bool:
    return bool(np.hypot(*(targets - one).T).min() < np.hypot(*(targets - other).T).min())
