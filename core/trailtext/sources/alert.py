"""The National Weather Service's warnings and watches."""

from typing import ClassVar

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from, where

MAGENTA = "#c51b7d"
_RED_FLAG = where("name", "Red Flag Warning")
# A zone can span half a state, which must not set the frame of a map that has fires on it.
_MINOR = {"minor": True}
_RED_FLAG_WORDS = legend_from("legend.red_flag_warning") | _MINOR


class Alerts(AreaSource):
    """Fetch red flag warnings and other fire weather alerts near a US location, and for a point
    every weather alert that covers it, and put them on the stack.
    """

    tool = "retrieve_alert_layer"
    name = "alerts"
    role = "hazard"
    title: ClassVar[Words] = words("layer.weather_alerts")
    credit = "NWS"
    style: ClassVar[Style] = [
        StyleLayer(
            id="alert-edge",
            type="line",
            filter=["!", _RED_FLAG],
            paint={"line-color": "#008b8b", "line-width": 3, "line-dasharray": [1, 2]},
            metadata=legend_from("legend.weather_alert") | _MINOR,
        ),
        StyleLayer(
            id="red-flag-area",
            type="fill",
            filter=_RED_FLAG,
            paint={"fill-color": MAGENTA, "fill-opacity": 0.08},
            metadata=_RED_FLAG_WORDS,
        ),
        StyleLayer(
            id="red-flag-edge",
            type="line",
            filter=_RED_FLAG,
            paint={"line-color": MAGENTA, "line-width": 3, "line-dasharray": [5, 2]},
            metadata=_RED_FLAG_WORDS,
        ),
    ]
