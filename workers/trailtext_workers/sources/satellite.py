"""Imagery holds no features: its tiles are fetched when the map is drawn."""

from trailtext.sources.satellite import SatelliteBase
from trailtext_workers.context import Context
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


def retrieve(source: SatelliteBase, context: Context) -> Retrieved:
    place = resolve(context, source.location).place if source.location else None
    return Retrieved(None, feature_count=1, place=place, note="The imagery is not live.")
