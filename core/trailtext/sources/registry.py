"""Every source. A new one adds a line here and one in the workers' `sources.registry`."""

from trailtext.settings import Settings
from trailtext.sources.alert import Alerts
from trailtext.sources.amenity import Amenities
from trailtext.sources.base import Source
from trailtext.sources.charger import Chargers
from trailtext.sources.charger_report import ChargerReports
from trailtext.sources.closure import Closures
from trailtext.sources.evacuation import Evacuations
from trailtext.sources.heatmap import Heatmap
from trailtext.sources.hotspot import Hotspots
from trailtext.sources.join import Join
from trailtext.sources.listed import listed_sources
from trailtext.sources.log import Logs
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.smoke import Smoke
from trailtext.sources.summary import Summary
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
    Chargers,
    ChargerReports,
    Amenities,
    Logs,
    Join,
    Summary,
]


def sources(settings: Settings) -> dict[str, type[Source]]:
    """By tool name."""
    return {source.tool: source for source in (*BUILT_IN, *listed_sources(settings, BUILT_IN))}
