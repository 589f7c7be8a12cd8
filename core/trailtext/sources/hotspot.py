"""Heat seen by satellites."""

from typing import ClassVar

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from

RECENT_HOURS = 6
_HEAT = {"threat": True, "observed": "observed_at"}
_AGE = ["get", "age_hours"]


class Hotspots(AreaSource):
    """Fetch heat that satellites saw near a location in the last 24 hours, and put it on the
    stack. It is newer than any perimeter, but unconfirmed: not all heat is wildfire.
    """

    tool = "retrieve_hotspot_layer"
    name = "hotspots"
    role = "hazard"
    title: ClassVar[Words] = words("layer.satellite_heat")
    credit = "NASA FIRMS"
    # Small and see-through, so that a fire's edge or marker shows beneath them.
    style: ClassVar[Style] = [
        StyleLayer(
            id="heat-older",
            type="circle",
            filter=[">=", _AGE, RECENT_HOURS],
            paint={
                "circle-color": "#ffe14d",
                "circle-radius": 4,
                "circle-opacity": 0.7,
                "circle-stroke-color": "#7a5c00",
                "circle-stroke-width": 1,
            },
            metadata=legend_from("legend.heat_6_24_h_old") | _HEAT,
        ),
        StyleLayer(
            id="heat-recent",
            type="circle",
            filter=["<", _AGE, RECENT_HOURS],
            paint={
                "circle-color": "#ff8c00",
                "circle-radius": 6,
                "circle-opacity": 0.9,
                "circle-stroke-color": "#000000",
                "circle-stroke-width": 1.5,
            },
            metadata=legend_from("legend.heat_under_6_h_old") | _HEAT,
        ),
    ]
