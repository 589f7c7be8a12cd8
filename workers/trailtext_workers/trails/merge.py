"""Loose ways as the connected parts of one trail, in order from south to north."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
from shapely import LineString

from trailtext.errors import TooLarge
from trailtext.types import METRES_PER_MILE
from trailtext_workers.geometry.mileage import GEOD

MAX_PIECES = 1000
STUB_MILES = 0.25
"""A shorter branch, such as the other side of a divided road, is left out."""

Node = tuple[float, ...]


def length_miles(lines: Sequence[LineString]) -> float:
    metres: float = sum(GEOD.line_length(*shapely.get_coordinates(line).T) for line in lines)
    return metres / METRES_PER_MILE


def merged(ways: Sequence[LineString]) -> list[LineString]:
    """The main line's parts, then any long branches. The order of the ways makes no difference."""
    chains = _chains(list({shapely.normalize(way).wkb: way for way in ways}.values()))
    if len(chains) > MAX_PIECES:
        raise TooLarge(f"The line is in more than {MAX_PIECES:,} pieces, so it is not one trail.")
    main, branches = _pruned(chains)
    parts = _northbound(_ordered([_opened(chain) for chain in _chains(main)]))
    long = [chain for chain in _chains(branches) if length_miles([chain]) > STUB_MILES]
    return parts + [_northbound([branch])[0] for branch in long]


def in_sequence(segments: Sequence[LineString]) -> list[LineString]:
    """A recording or a drawn route keeps its direction. Shuffled segments are `merged`."""
    runs = [[shapely.get_coordinates(segments[0])]]
    gaps = []
    for segment in segments[1:]:
        points, last = shapely.get_coordinates(segment), runs[-1][-1][-1]
        if (points[0] == last).all():
            runs[-1].append(points[1:])
        else:
            gaps.append(LineString([last, points[0]]))
            runs.append([points])
    parts = [LineString(np.concatenate(run)) for run in runs]
    ends = [node for part in parts for node in set(_ends(part))]
    jumps_about = length_miles(gaps) > length_miles(parts) / 2
    return merged(segments) if len(set(ends)) < len(ends) or jumps_about else parts


def _ends(line: LineString) -> tuple[Node, Node]:
    first, last = shapely.get_coordinates(line)[[0, -1]].tolist()
    return tuple(first), tuple(last)


def _chains(ways: Sequence[LineString]) -> list[LineString]:
    if not ways:
        return []
    joined = shapely.normalize(shapely.line_merge(shapely.MultiLineString(list(ways))))
    return list(shapely.get_parts(joined))


def _pruned(chains: list[LineString]) -> tuple[list[LineString], list[LineString]]:
    """Take the shortest dead end or side of a loop off a fork, until no fork is left."""
    edges = {i: (_ends(chain), [chain]) for i, chain in enumerate(chains)}
    at: dict[Node, list[int]] = defaultdict(list)
    for edge, (ends, _) in edges.items():
        for node in ends:
            at[node].append(edge)
    miles = [length_miles([chain]) for chain in chains]
    queue = sorted(zip(miles, edges, strict=True))
    branches: list[LineString] = []

    def unlink(edge: int) -> tuple[tuple[Node, Node], list[LineString]]:
        for node in edges[edge][0]:
            at[node].remove(edge)
        return edges.pop(edge)

    def is_spare(edge: int) -> bool:
        start, end = edges[edge][0]
        fewer, more = sorted((len(at[start]), len(at[end])))
        if more < 3 or fewer == 1:
            return more >= 3
        seen, frontier = {start}, [start]
        while frontier and end not in seen:
            reached = {n for e in at[frontier.pop()] if e != edge for n in edges[e][0]} - seen
            seen |= reached
            frontier += reached
        return end in seen

    while queue:
        edge = heapq.heappop(queue)[1]
        if edge not in edges or not is_spare(edge):
            continue
        ends, lines = unlink(edge)
        branches += lines
        for node in sorted(set(ends)):
            if len(at[node]) == len(set(at[node])) == 2:
                one, other = at[node]
                (ends_a, lines_a), (ends_b, lines_b) = unlink(one), unlink(other)
                start, end = (n for n in (*ends_a, *ends_b) if n != node)
                joined = len(miles)
                edges[joined] = ((start, end), lines_a + lines_b)
                at[start].append(joined)
                at[end].append(joined)
                miles.append(miles[one] + miles[other])
                heapq.heappush(queue, (miles[joined], joined))
            elif len(at[node]) == 1:
                heapq.heappush(queue, (miles[at[node][0]], at[node][0]))
    return [line for _, lines in edges.values() for line in lines], branches


def _opened(chain: LineString) -> LineString:
    """A loop runs clockwise from its southernmost point."""
    points = shapely.get_coordinates(chain)[:-1]
    if not chain.is_closed or len(points) < 3:
        return chain
    points = points[::-1] if shapely.is_ccw(chain) else points
    points = np.roll(points, -np.lexsort(points.T)[0], axis=0)
    return LineString(np.vstack([points, points[:1]]))


def _ordered(parts: list[LineString]) -> list[LineString]:
    """Pair the nearest loose ends until the parts form one sequence. Part i has ends 2i, 2i+1."""
    if len(parts) < 2:
        return parts
    ends = np.array([node for part in parts for node in _ends(part)])
    ends[:, 0] *= np.cos(np.radians(ends[:, 1].mean()))
    ones, others = np.triu_indices(len(ends), 1)
    nearest_first = np.argsort(np.hypot(*(ends[ones] - ends[others]).T), kind="stable")
    far_end = {end: end ^ 1 for end in range(len(ends))}
    across: dict[int, int] = {}
    for one, other in zip(ones[nearest_first], others[nearest_first], strict=True):
        if one in far_end and other in far_end and far_end[one] != other:
            across[one], across[other] = other, one
            first, last = far_end.pop(one), far_end.pop(other)
            far_end[first], far_end[last] = last, first
            if len(far_end) == 2:
                break
    entries = itertools.accumulate(parts[1:], lambda end, _: across[end ^ 1], initial=min(far_end))
    return [_reversed(parts[end // 2]) if end % 2 else parts[end // 2] for end in entries]


def _northbound(parts: list[LineString]) -> list[LineString]:
    if parts and _ends(parts[0])[0][::-1] > _ends(parts[-1])[1][::-1]:
        return [_reversed(part) for part in reversed(parts)]
    return parts


def _reversed(line: LineString) -> LineString:
    return LineString(shapely.get_coordinates(line)[::-1])
