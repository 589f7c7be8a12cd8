"""Evacuation orders and warnings."""

from typing import Any, ClassVar, Literal

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from, where

VIOLET = "#8a00c2"
"""Darker than a fire's red and far from it in hue, since orders lie over fires."""
AMBER = "#d98200"
GREY = "#77787b"
_ENDED = ["in", ["get", "level"], ["literal", ["lifted", "normal"]]]
_DIRECTIVE = ["in", ["get", "level"], ["literal", ["order", "shelter"]]]
_DETAILS: dict[str, Any] = {"details": ["status", "name"]}


def _zones(level: str, key: str, color: str, pattern: str, line: dict[str, Any]) -> Style:
    """An open pattern, so that the streets show, in an edge with a white casing."""
    metadata = legend_from(key) | _DETAILS | {"threat": True}
    paints: list[tuple[str, Literal["fill", "line"], dict[str, Any]]] = [
        ("area", "fill", {"fill-color": color, "fill-pattern": pattern, "fill-opacity": 0.55}),
        ("casing", "line", {"line-color": "#ffffff", "line-width": line["line-width"] + 3}),
        ("edge", "line", {"line-color": color, **line}),
    ]
    return [
        StyleLayer(
            id=f"{level}-{part}",
            type=type_,
            filter=where("level", level),
            paint=paint,
            metadata=metadata,
        )
        for part, type_, paint in paints
    ]


class Evacuations(AreaSource):
    """Fetch evacuation orders and warnings near a location in California, Oregon or British
    Columbia, and put them on the stack. None listed is never an all-clear.
    """

    tool = "retrieve_evacuation_layer"
    name = "evacuations"
    role = "hazard"
    title: ClassVar[Words] = words("layer.evacuations")
    credit = "Cal OES, Oregon OEM, Province of BC"
    style: ClassVar[Style] = [
        StyleLayer(
            id="ended-edge",
            type="line",
            filter=_ENDED,
            paint={"line-color": GREY, "line-width": 2, "line-dasharray": [2, 2]},
            metadata=legend_from("legend.zone_with_no_notice_listed")
            | {"minor": True, "ended": True},
        ),
        StyleLayer(
            id="notice-edge",
            type="line",
            filter=where("level", "other"),
            paint={"line-color": AMBER, "line-width": 3, "line-dasharray": [1, 2]},
            metadata=legend_from("legend.other_evacuation_notice") | _DETAILS,
        ),
        *_zones(
            "warning",
            "legend.evacuation_warning",
            AMBER,
            "dots",
            {"line-width": 3.5, "line-dasharray": [3, 1.5]},
        ),
        *_zones(
            "shelter",
            "legend.shelter_in_place",
            VIOLET,
            "dots",
            {"line-width": 3.5, "line-dasharray": [3, 1.5]},
        ),
        *_zones("order", "legend.evacuation_order", VIOLET, "crosshatch", {"line-width": 4.5}),
        StyleLayer(
            id="small-notice",
            type="symbol",
            filter=["all", ["!", _ENDED], ["!", _DIRECTIVE]],
            layout={"icon-image": "square"},
            paint={"icon-color": AMBER},
            metadata=legend_from("legend.evacuation_notice_point"),
        ),
        StyleLayer(
            id="small-zone",
            type="symbol",
            filter=_DIRECTIVE,
            layout={"icon-image": "square"},
            paint={"icon-color": VIOLET},
            metadata=legend_from("legend.evacuation_zone_point"),
        ),
    ]
