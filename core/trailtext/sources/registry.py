"""Every source. A new one adds a line here and one in the workers' `sources.registry`."""

from trailtext import hazards
from trailtext.errors import Misconfigured
from trailtext.settings import Settings
from trailtext.sources.added.installed import installed_sources
from trailtext.sources.added.listed import Listed, listed_sources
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
from trailtext.sources.log import Logs
from trailtext.sources.message import Messages
from trailtext.sources.satellite import SatelliteBase
from trailtext.sources.shelter import Shelters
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
    Messages,
    Shelters,
    Closures,
    Chargers,
    ChargerReports,
    Amenities,
    Logs,
    Join,
    Summary,
]


def sources(settings: Settings) -> dict[str, type[Source]]:
    """By tool name. Raises `Misconfigured` for a fault in a plug-in or in the operator's file."""
    found = {source.tool: source for source in BUILT_IN}
    # A source's name is its rows' kind, and replies give the built-in kinds a meaning.
    built_in = (*found, *(s.name for s in BUILT_IN), *(kind.name for kind in hazards.BUILT_IN))
    owners = dict.fromkeys(built_in, "a built-in source")
    for origin, source in {**installed_sources(), **listed_sources(settings)}.items():
        names = {source.tool, source.name, source.hazard.name if source.hazard else source.name}
        if issubclass(source, Listed) and source.name != source.listing.name:
            owners.pop(source.tool)  # The operator's source had this tool first, and keeps it.
        if taken := names & owners.keys():
            raise Misconfigured(f"{origin}: name: {owners[taken.pop()]} has it.")
        owners |= dict.fromkeys(names, origin)
        found[source.tool] = source
    return found
