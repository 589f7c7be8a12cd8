"""Every source. A new one adds a line here and one in the workers' registry."""

from trailtext.settings import Settings
from trailtext.sources.base import Source
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.trail import Trail
from trailtext.sources.wildfire import Wildfires

BUILT_IN: list[type[Source]] = [
    Wildfires,
    Trail,
    SatelliteBase,
]


def sources(settings: Settings) -> dict[str, type[Source]]:
    """By tool name."""
    return {source.tool: source for source in BUILT_IN}
