"""A trail, or part of one."""

from typing import ClassVar

from pydantic import AliasChoices, Field

from trailtext.arguments import Location
from trailtext.locales import words
from trailtext.sources.base import Source
from trailtext.style import Style, StyleLayer, Words, legend_from, where

NAVY = "#0b2f6b"


class Trail(Source):
    """Fetch a trail, or part of one, and put it on the stack."""

    tool = "retrieve_trail_layer"
    name = "trail"
    role = "trail"
    title: ClassVar[Words] = words("layer.trail")
    style: ClassVar[Style] = [
        StyleLayer(
            id="trail-casing",
            type="line",
            filter=where("kind", "trail"),
            paint={"line-color": "#ffffff", "line-width": 9},
        ),
        StyleLayer(
            id="trail-line",
            type="line",
            filter=where("kind", "trail"),
            paint={"line-color": NAVY, "line-width": 5},
            metadata=legend_from("legend.trail"),
        ),
    ]

    trail_name: Location = Field(
        validation_alias=AliasChoices("trailName", "trail_name", "location", "trail", "name"),
        description='A trail, or part of one: "PCT", "PCT Oregon", "PCT WA Section J", '
        '"PCT mile 2400-2460", "Wonderland Trail".',
    )

    def locations(self) -> list[str]:
        return [self.trail_name]
