"""Which lines of a route file make which trails. Unrelated lines are never joined."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import shapely
from shapely import LineString

from trailtext.errors import BadInput, TooLarge
from trailtext.queries.trail_upload import AddTrail
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.routefiles.contents import RouteFile
from trailtext_workers.routefiles.feature import Feature, label
from trailtext_workers.routefiles.wild_points import GAP_MILES
from trailtext_workers.trails.line_warnings import line_warnings
from trailtext_workers.trails.markers import Markers, markers_in
from trailtext_workers.trails.merge import STUB_MILES, in_sequence, length_miles
from trailtext_workers.trails.names import words
from trailtext_workers.trails.uploads import id_for

MAX_MARKERS = 20_000
MAX_TRAILS = 20
EVERY_LINE = "*"


@dataclass(frozen=True, eq=False)
class _Line:
    name: str
    """Unique in the file."""
    given_name: str
    segments: list[LineString]


def assemble(
    request: AddTrail, route: RouteFile, marker_file: RouteFile | None
) -> tuple[list[Trail], list[str]]:
    """The trails, and notes on what was left out or assumed."""
    filename = label(request.file.filename)
    stem = label(PurePath(filename).stem.replace("_", " "))
    markers = _markers(route, marker_file)
    lines = _lines(route.features, stem)
    notes = route.notes + (marker_file.notes if marker_file else [])
    if not lines and marker_file is None and len(markers) > 1:
        if not (segments := markers.traced()):
            raise BadInput(
                f"{filename} has no line, and its mile markers are more than {GAP_MILES} miles "
                "apart. Upload a track, with this as its markers."
            )
        lines = [_Line(stem, stem, segments)]
        notes.append("The file has no line, so the trail runs straight from marker to marker.")
    if not lines:
        holds = f"{filename} has no line. It holds {_contents(route.features)}."
        raise BadInput(" ".join([holds, *notes]))
    groups = _chosen(request, lines)
    used = {line for group in groups for line in group}
    if left := [line for line in lines if line not in used]:
        notes.append(f"Left out: {_listed(left)}.")
    trails = []
    for group in groups:
        name = label(request.name or group[0].name)
        segments = [segment for line in group for segment in line.segments]
        parts = in_sequence(segments)
        if (lost := length_miles(segments) - length_miles(parts)) > 0.05:
            notes.append(
                f"{name}: {lost:.1f} mi of repeated segments and of branches under "
                f"{STUB_MILES} mi are left out."
            )
        credit = label(request.credit or "")
        trail = Trail.build(
            id_for(name), name, credit, parts, markers.rows if len(groups) == 1 else None
        )
        if marker_file is not None and len(trail.markers) < min(2, len(markers)):
            raise BadInput(
                f"The mile markers do not lie along {name}, within half a mile of it.",
                field="markers",
            )
        if len(groups) == 1:
            notes += markers.check(trail)
        notes += line_warnings(trail)
        trails.append(trail)
    if len(markers) and len(groups) > 1:
        notes.append(f"The {len(markers)} mile markers are not used: choose one line to use them.")
    return trails, notes


def _markers(route: RouteFile, marker_file: RouteFile | None) -> Markers:
    markers = markers_in(marker_file or route, is_marker_file=marker_file is not None)
    if len(markers) > MAX_MARKERS:
        raise TooLarge(f"There are more than {MAX_MARKERS:,} mile markers. Keep one a half mile.")
    if marker_file and not len(markers):
        raise BadInput(
            f"{marker_file.name} has no mile markers. They are points with a mile, km or distance "
            'column, or with names such as "Mile 12" or "12". For a column with another heading, '
            "give it as the mile column (--mile-column on the command line).",
            field="markers",
        )
    # A lone "Mile 3 spring" is a note to self, and would shift every mile of the trail.
    return markers if marker_file or len(markers) > 1 else Markers(route.name, markers.rows[:0], [])


def _lines(features: Sequence[Feature], stem: str) -> list[_Line]:
    """Features of one name that meet end to end are one line. Other namesakes get a number."""
    by_name: dict[tuple[str, ...], list[_Line]] = {}
    for feature in features:
        if segments := feature.pieces("LineString"):
            name = feature.name if words(feature.name) else stem
            by_name.setdefault(words(name), []).append(_Line(name, name, segments))
    lines = []
    for first, *rest in by_name.values():
        segments = [segment for line in (first, *rest) for segment in line.segments]
        if not rest or _meet(segments):
            lines.append(_Line(first.name, first.name, segments))
        else:
            numbered = enumerate((first, *rest), 1)
            lines += [_Line(f"{first.name[:70]} {n}", first.name, x.segments) for n, x in numbered]
    return lines


def _meet(segments: list[LineString]) -> bool:
    return shapely.line_merge(shapely.MultiLineString(segments)).geom_type == "LineString"


def _chosen(request: AddTrail, lines: list[_Line]) -> list[list[_Line]]:
    """The lines of each trail to be made."""
    holds = f"The file holds {_listed(lines)}."
    if EVERY_LINE in request.lines or (len(lines) == 1 and not request.lines):
        return [lines]
    for wanted in request.lines:
        if not _called(lines, wanted):
            raise BadInput(f"No line is called {label(wanted)!r}. {holds}", field="line")
    names = request.lines or [request.name or ""]
    picked = dict.fromkeys(line for wanted in names for line in _called(lines, wanted))
    if request.lines or len(picked) == 1:
        return [list(picked)]
    is_one_trail = request.name or request.aliases or request.markers
    if is_one_trail or not len(lines) == len({words(x.name) for x in lines}) <= MAX_TRAILS:
        raise BadInput(
            f"{holds} Choose the trail's lines by name, or take them all with {EVERY_LINE!r}.",
            field="line",
        )
    return [[line] for line in lines]


def _called(lines: list[_Line], name: str) -> list[_Line]:
    wanted = words(name)
    return [line for line in lines if wanted in (words(line.name), words(line.given_name))]


def _listed(lines: Sequence[_Line]) -> str:
    shown = [f'"{x.name}" ({length_miles(x.segments):.1f} mi)' for x in lines[:MAX_TRAILS]]
    more = f" and {len(lines) - len(shown):,} more" if len(lines) > len(shown) else ""
    return ", ".join(shown) + more


def _contents(features: Sequence[Feature]) -> str:
    counts = Counter("area" if f.pieces("Polygon") else "waypoint" for f in features)
    held = [f"{count:,} {kind}{'s' * (count > 1)}" for kind, count in counts.items()]
    return f"only {' and '.join(held)}" if held else "nothing with a position"
