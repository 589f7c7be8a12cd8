"""Every kind of hazard is watched, and silence is explained. All replies are made up."""

from datetime import timedelta

import geopandas as gpd
import pytest
import shapely

from tests.release.test_interface import MANUAL_IMPORTS, RELEASE
from tests.standins import hazards
from tests.standins.arcgis import ArcGISLayer, feature, incident
from tests.workers.analysis.ground import offset
from tests.workers.watches.lookout import HOME, fire
from trailtext.records.base import now
from trailtext.sources import registry
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.added.registry import added_feeds
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources import added
from trailtext_workers.sources.registry import RETRIEVERS

URL = "https://club.example.org/washouts.geojson"
WASHOUTS = f"""
[[source]]
name = "washouts"
title = "Trail washouts"
description = "Washouts near a location."
url = "{URL}"
credit = "Made-up Club"
coverage = ["CA"]
fields = {{ name = "label", id = "label" }}
"""


@pytest.fixture
def washouts(lookout, tmp_path):
    """Lists a washout at each of some distances east of home."""
    (tmp_path / "sources.toml").write_text(WASHOUTS)
    lookout.configure(sources_file=tmp_path / "sources.toml")
    (feed,) = added_feeds(lookout.context.settings)

    def serve(**miles):
        rows = [feature("Point", offset(*HOME, 90, far), {"label": n}) for n, far in miles.items()]
        lookout.mirror.serve(URL, {"type": "FeatureCollection", "features": rows})
        lookout.refresh(feed.name)

    serve.feed = feed.name
    return serve


def test_an_operators_hazard_is_told_once_and_a_close_one_ignores_the_cap(lookout, washouts):
    lookout.configure(watch_daily_alerts=1)
    washouts(Culvert=6, Beyond=25)
    lookout.watch()
    (body,) = lookout.sweep()
    assert "Trail washouts: Culvert, 6 mi E" in body and "Beyond" not in body
    washouts(Culvert=6, Beyond=25, Ford=9)
    assert lookout.sweep() == []
    washouts(Culvert=6, Beyond=25, Ford=9, Bridge=0.2)
    (body,) = lookout.sweep()
    assert "Bridge, 0.2 mi E" in body and "Culvert" not in body
    assert lookout.sweep() == []


def test_an_operators_blind_feed_is_told_only_to_those_whom_it_covers(lookout, washouts):
    washouts()
    for scope, location in (("ann", "33.75, -116.72"), ("bob", "44.1, -121.6")):
        lookout.watch(location, scope)
    lookout.mirror.fail(URL, 503)
    lookout.refresh(washouts.feed)
    lookout.tables.feeds.set(washouts.feed, fetched_at=now() - timedelta(hours=5))
    for scope in ("ann", "bob"):
        lookout.rewind(scope, hours=5)
    told = {"Oregon" if "44.1" in body else "California": body for body in lookout.sweep()}
    assert "trail washouts" in told["California"] and "washouts" not in told.get("Oregon", "")
    assert lookout.sweep() == []


def test_a_source_with_its_own_retriever_is_checked_and_watched(lookout, monkeypatch):
    """The landslides of the first release's manual, which declare no kind."""
    names = {"URL": "https://gis.example.org/Slides/FeatureServer/0", "__name__": __name__}
    exec(MANUAL_IMPORTS + (RELEASE / "manual.txt").read_text(), names)
    monkeypatch.setattr(registry, "BUILT_IN", [*registry.BUILT_IN, names["Slides"]])
    monkeypatch.setitem(RETRIEVERS, "slides", names["retrieve"])
    slide = feature("Point", [-121.6, 44.11], {"SlideID": 7, "Label": "Big Slide", "Seen": None})
    lookout.mirror.serve(names["URL"], ArcGISLayer([slide]))
    snapshots.refresh(lookout.context, names["FEED"])
    lookout.watch("44.1, -121.6")
    assert "Landslides: Big Slide, 0.7 mi N" in lookout.sweep()[0]
    assert lookout.check("44.1, -121.6").checks["slides"].outcome == "found"
    lookout.tables.feeds.set("slides", error="Down.", fetched_at=now() - timedelta(days=2))
    assert lookout.check("44.1, -121.6").checks["slides"].outcome == "unavailable"


@pytest.mark.parametrize("status", ["Clear to Repopulate", "Normal"])
def test_the_end_of_an_evacuation_is_not_a_hazard(lookout, status):
    lookout.watch()
    hazards.serve_evacuations(lookout.mirror, ca=[hazards.ca_zone(*HOME, status)])
    lookout.refresh("evacuations-ca")
    assert lookout.sweep() == []


def test_watchers_hear_once_that_the_service_was_off(lookout, runtime):
    lookout.sender(device="satellite")
    lookout.watch()
    assert lookout.sweep() == []
    lookout.rewind(days=3)
    lookout.watch(scope="bob")
    runtime.redis.hset("watches:last-sweep", "at", (now() - timedelta(days=3)).timestamp())
    (body,) = lookout.sweep()
    assert "off" in body and "NOT an all-clear" in body and len(body) <= 160
    assert lookout.sweep() == []


def test_a_date_in_microseconds_costs_a_fire_only_its_time(lookout):
    lookout.watch()
    wrong = {"ModifiedOnDateTime_dt": int(now().timestamp() * 1e6)}
    lookout.fires(incidents=[incident("Spark", *offset(*HOME, 0, 6), fields=wrong)])
    assert "Spark Fire" in lookout.sweep()[0]


BOWTIE = shapely.Polygon([(-116.7, 33.7), (-116.6, 33.8), (-116.6, 33.7), (-116.7, 33.8)])


@pytest.mark.parametrize("fault", ["raises", "bare rows", "odd rows"])
def test_a_faulty_source_never_costs_a_sweep_its_fires(lookout, washouts, monkeypatch, fault):
    def retrieve(source, context):
        if fault == "raises":
            raise KeyError("a fault in the source's own code")
        shapes = [None, shapely.Point(), shapely.Point(999, 999), BOWTIE, shapely.Point(HOME)]
        odd = {"id": [None, 1, 2.5, "a", None], "name": 7, "kind": 3, "observed_at": "soon"}
        frame = gpd.GeoDataFrame(odd if fault == "odd rows" else {}, geometry=shapes, crs=4326)
        return Retrieved(frame, feature_count=len(frame))

    monkeypatch.setattr(added, "retrieve", retrieve)
    lookout.watch()
    lookout.fires(fire("Alder", 8))
    (body,) = lookout.sweep()
    assert "Alder Fire" in body and ("washouts" in body) == (fault != "raises")
