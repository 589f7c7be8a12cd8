"""Real fires, one perimeter at a time. Plain geopandas says how far off each one truly was."""

import re

import geopandas as gpd
import pytest
import shapely

from tests.standins.arcgis import serve_pct
from tests.workers.watches.lookout import progression
from trailtext.types import METRES_PER_MILE
from trailtext_workers.places.resolve import rebuild


def replay(lookout, name, location):
    """For each perimeter after the first: its true miles, those before it, and the alerts."""
    first, *later = progression(name.lower())
    lookout.redraw(name, first)
    lookout.sender(device="satellite")
    ground = rebuild(lookout.context, lookout.watch(location).watch.place).shape
    local = f"+proj=aeqd +lon_0={ground.centroid.x} +lat_0={ground.centroid.y} +datum=WGS84"
    flat = gpd.GeoSeries([ground, first, *later], crs=4326).to_crs(local).make_valid()
    miles = (shapely.distance(flat[0], flat[1:].to_numpy()) / METRES_PER_MILE).tolist()
    assert lookout.sweep() == []
    steps = []
    for shape, before, true in zip(later, miles, miles[1:], strict=False):
        lookout.redraw(name, shape)
        steps.append((true, before, lookout.sweep()))
    return steps


def check(steps, name):
    alerts = [(true, before, body) for true, before, bodies in steps for body in bodies]
    print(*alerts, sep="\n")
    for true, before, body in alerts:
        assert len(body) <= 160 and f"{name} Fire" in body
        assert true < before - 0.01, "the edge stood still"
        said = re.search(r"([\d.]+)mi (?:[NSEW]|from your stretch)", body)
        assert float(said[1]) == pytest.approx(true, abs=0.06) if said else true == 0
    assert next(bodies for true, _, bodies in steps if true <= 1), "it closed to a mile unannounced"
    return [body for *_, body in alerts]


def test_the_pioneer_fire_closing_on_stehekin(lookout):
    steps = replay(lookout, "Pioneer", "48.3093, -120.6565")
    assert (len(steps), round(steps[0][1], 1), round(steps[-1][0], 1)) == (23, 10.1, 0.1)
    assert 3 <= len(check(steps, "Pioneer")) <= 5


def test_the_shelly_fire_reaching_a_stretch_of_the_pct(lookout, mirror):
    serve_pct(mirror, recorded=True)
    lookout.refresh("pct")
    bodies = check(replay(lookout, "Shelly", "PCT mile 1615-1630"), "Shelly")
    assert 1 <= len(bodies) <= 4
