"""Electric vehicle charging stations."""

from typing import ClassVar

from trailtext.datasets import marked
from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, Words

NOT_LIVE = "Listed status, not live availability."


class Chargers(AreaSource):
    """Fetch public EV charging stations as the dataset "chargers", nearest first.

    Columns: id, name, address, city, network, fast_ports, level2_ports, max_kw, connectors, hours,
    distance_miles, direction. They are listings, never live availability.
    """

    tool = "retrieve_chargers"
    name = "chargers"
    role = "data"
    title: ClassVar[Words] = words("layer.chargers")
    credit = "AFDC"
    style: ClassVar[Style] = marked(title)

    fast_only: bool = False
    """Only stations with DC fast ports."""
