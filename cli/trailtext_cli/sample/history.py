"""The sample fires' earlier days: `python -m trailtext_cli.sample.history`.

A new sample stack runs this once. It reads the perimeter feed as it stood on each of those days,
so the history is kept exactly as a live service would keep it.
"""

import contextlib
import random
from dataclasses import replace

import shapely

from trailtext.runtime import Runtime
from trailtext.settings import load_settings
from trailtext_cli.sample.arcgis import ArcGISLayer, Feature
from trailtext_cli.sample.fires import SampleFire, sample_fires
from trailtext_cli.sample.outline import outline
from trailtext_cli.sample.server import FeedServer
from trailtext_cli.sample.wfigs import PERIMETERS_URL
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots, wfigs
from trailtext_workers.frames import Frames
from trailtext_workers.http import Http

_REACH_BY_DAYS_AGO = {4: 0.12, 3: 0.45, 2: 1.0, 1: 1.9, 0: None}
"""The size of a patch round the fire's start, against today's fire. What it covered had burned."""


def perimeters(days_ago: int) -> ArcGISLayer:
    return ArcGISLayer(_perimeter(sample, days_ago) for sample in sample_fires() if sample.rings)


def _perimeter(sample: SampleFire, days_ago: int) -> Feature:
    fire, reach = sample.fire, _REACH_BY_DAYS_AGO[days_ago]
    if reach is None or fire.acres is None or fire.category == "RX":
        return fire.perimeter(sample.rings, fire.acres)
    today = shapely.Polygon(sample.rings[0])
    # The fire started towards its upwind end.
    lon, lat = min(sample.rings[0])
    start = (lon + fire.lon) / 2, (lat + fire.lat) / 2
    patch = outline(*start, fire.acres * reach, random.Random(f"{fire.name} {days_ago}"))
    burned = max(shapely.get_parts(today.intersection(shapely.Polygon(patch))), key=shapely.area)
    acres = round(fire.acres * burned.area / today.area)
    then = replace(fire, acres=acres, updated_h_ago=fire.updated_h_ago + 24 * days_ago)
    return then.perimeter([list(burned.exterior.coords)], acres)


def replay(runtime: Runtime) -> None:
    """Does nothing on a stack that has read its fires before."""
    status = runtime.tables.feeds.get(wfigs.PERIMETERS.name)
    if status and status.blob:
        return
    for days_ago in _REACH_BY_DAYS_AGO:
        with FeedServer({PERIMETERS_URL: perimeters(days_ago)}) as server:
            http = Http(runtime.settings.model_copy(update={"feed_mirror": server.url}))
            with contextlib.closing(http):
                snapshots.refresh(Context(runtime, http, Frames(runtime)), wfigs.PERIMETERS)


if __name__ == "__main__":
    with contextlib.closing(Runtime.open(load_settings())) as opened:
        replay(opened)
