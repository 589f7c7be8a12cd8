"""Every source. A new one adds a line here and one in the workers' `retrievers`."""

from trailtext.settings import Settings
from trailtext.sources.alert import Alerts
from trailtext.sources.base import Source
from trailtext.sources.closure import Closures
from trailtext.sources.evacuation import Evacuations
from trailtext.sources.heatmap import Heatmap
from trailtext.sources.hotspot import Hotspots
from trailtext.sources.listed import listed_sources
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.smoke import Smoke
from trailtext.sources.trail import Trail
from trailtext.sources.wildfire import Wildfires

BUILT_IN: list[type[Source]] = [
    Wildfires,
    Trail,
    SatelliteBase,
    Hotspots,
    Heatmap,
    Smoke,
    Alerts,
    Evacuations,
    Closures,
]


def sources(settings: Settings) -> dict[str, type[Source]]:
    """By tool name."""
    return {source.tool: source for source in (*BUILT_IN, *listed_sources(settings, BUILT_IN))}
