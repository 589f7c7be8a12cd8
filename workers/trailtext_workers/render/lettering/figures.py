"""The lines under a hazard's name: its own size, containment and time."""

from datetime import timedelta

import numpy as np

from trailtext.locales import say
from trailtext.locales.clock import clock, day
from trailtext.queries.hazard import OLD_REPORT_AFTER
from trailtext.records.base import now
from trailtext.records.map import MapRequest
from trailtext.statements.hazards import translated
from trailtext.statements.voice import Voice
from trailtext.style import StyleLayer
from trailtext_workers.render.drawing.shapes import SHELL
from trailtext_workers.render.drawing.text import Face, plain, width
from trailtext_workers.render.lettering.formats import area, number
from trailtext_workers.render.scene.plot import Plot

Lines = list[tuple[str, Face]]

_WIDEST_PX = 330
_HOUR_MATTERS_FOR = timedelta(days=2)
_DAYS_MATTER_FOR = timedelta(days=30)


def detail_face(face: Face) -> Face:
    return Face(round(face.size * 0.83), face.color, halo=3.5)


def figures(plot: Plot, style: StyleLayer, row: int, face: Face, request: MapRequest) -> Lines:
    """The row's size and containment on one line, and its time on the next."""
    features, columns, language = plot.features, style.metadata, request.language
    acres, percent = (features.numbers(columns.get(key, ""))[row] for key in ("acres", "contained"))
    facts = [area(acres, request)] if acres > 0 else []
    if not np.isnan(percent):
        # Rounded down, so that 99.6 does not read as fully contained.
        facts.append(say("map.label.contained", language, percent=number(int(percent), language)))
    elif "contained" in columns and (status := features.column("status")[row]):
        facts.append(translated("fire.status", plain(status), Voice(now(), language)))
    elif "contained" in columns and features.has(columns["contained"]):
        facts.append(say("map.label.containment_unknown", language))
    detail, joined = detail_face(face), ", ".join(facts)
    lines = [joined] if width(joined, detail) <= _WIDEST_PX else facts
    return [(line, detail) for line in [*lines, _when(plot, style, row, request)] if line]


def _when(plot: Plot, style: StyleLayer, row: int, request: MapRequest) -> str:
    features, language, checked = plot.features, request.language, plot.record.checked_at
    observed = features.time(style.metadata.get("observed", ""), row)
    if observed is None:
        return ""
    key = "map.label.seen"
    if "acres" in style.metadata:
        is_mapped = (features.shapes.kinds[features.shapes.rows == row] == SHELL).any()
        key = "map.label.mapped" if is_mapped else "map.label.reported"
        key = "map.label.estimated" if features.column("outline")[row] == "estimated" else key
        # An edit to an old report is no sign of fire.
        found = features.time("discovered_at", row)
        if not is_mapped and found and (checked or observed) - found > OLD_REPORT_AFTER:
            observed = found
    place = request.place or plot.record.place
    timezone = place.timezone if place else "UTC"
    if checked and checked - observed < _HOUR_MATTERS_FOR:
        return say(key, language, when=clock(observed, timezone, language))
    when = day(observed, timezone, language, now=checked)
    if checked and checked - observed < _DAYS_MATTER_FOR:
        when = say("map.label.days_old", language, when=when, days=(checked - observed).days)
    return say(key, language, when=when)
