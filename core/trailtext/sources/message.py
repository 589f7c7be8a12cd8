"""Official emergency messages about fire or evacuation."""

from typing import ClassVar

from trailtext.hazards import MESSAGE
from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from

MAGENTA = "#b0007c"
"""Near an order's violet, since many of these messages are orders."""
_COUNTY = ["has", "part_of"]
_AREA = legend_from("legend.message") | {"threat": True}


class Messages(AreaSource):
    """Fetch the last three days' official emergency messages about fire or evacuation near a US
    location, and put them on the stack. Finding none never means that there is no order.
    """

    tool = MESSAGE.tool
    name = MESSAGE.source
    role = "hazard"
    title: ClassVar[Words] = words("layer.messages")
    credit = "NWS"
    style: ClassVar[Style] = [
        StyleLayer(
            id="county-edge",
            type="line",
            filter=_COUNTY,
            paint={"line-color": MAGENTA, "line-width": 3, "line-dasharray": [3, 2]},
            metadata=legend_from("legend.message_county") | {"minor": True},
        ),
        StyleLayer(
            id="message-area",
            type="fill",
            filter=["!", _COUNTY],
            paint={"fill-color": MAGENTA, "fill-pattern": "crosshatch", "fill-opacity": 0.55},
            metadata=_AREA,
        ),
        StyleLayer(
            id="message-edge",
            type="line",
            filter=["!", _COUNTY],
            paint={"line-color": MAGENTA, "line-width": 4.5},
            metadata=_AREA,
        ),
        StyleLayer(
            id="message-names",
            type="symbol",
            layout={"text-field": ["get", "name"], "text-size": 32},
            paint={"text-color": MAGENTA},
            metadata={"labels": 1},
        ),
    ]
