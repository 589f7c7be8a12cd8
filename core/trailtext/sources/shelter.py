"""Open emergency shelters."""

from typing import ClassVar

from pydantic import Field

from trailtext.locales import words
from trailtext.sources.base import AreaSource
from trailtext.style import Style, StyleLayer, Words, legend_from

GREEN = "#00704a"
SHELTER_MILES = 60


class Shelters(AreaSource):
    """Fetch the emergency shelters that FEMA lists as open near a US location, and put them on
    the stack. Beds and pet space are not known.
    """

    tool = "retrieve_shelter_layer"
    name = "shelter"
    role = "context"
    title: ClassVar[Words] = words("layer.shelters")
    credit = "FEMA"
    style: ClassVar[Style] = [
        StyleLayer(
            id="shelter",
            type="symbol",
            layout={
                "icon-image": "pentagon",
                "icon-size": 1.2,
                "text-field": ["get", "name"],
                "symbol-sort-key": ["get", "distance_miles"],
            },
            paint={"icon-color": GREEN, "text-color": GREEN},
            metadata=legend_from("legend.shelter") | {"labels": 3, "destination": True},
        )
    ]

    radius_miles: float = Field(SHELTER_MILES, gt=0, le=500)
