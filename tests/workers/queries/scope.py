"""One sender's scope on real stores, with sources and queries run in this process."""

import contextlib
from dataclasses import replace

from tests.standins.arcgis import serve_fires, serve_pct
from tests.standins.hazards import serve_alerts, serve_canada, serve_evacuations
from trailtext.errors import Unavailable
from trailtext.records.layer import Layer
from trailtext.sources.wildfire import Wildfires
from trailtext_workers.context import Context
from trailtext_workers.feeds import bcws, evacuations, long_trails, nws_relay, snapshots
from trailtext_workers.feeds.fires import ALL_FEEDS
from trailtext_workers.layers import store
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved
from trailtext_workers.sources import wildfire


class Scope:
    def __init__(self, runtime, mirror):
        self.context = replace(Context.open(runtime), scope="sender", layer_ids=[])
        self.mirror = mirror

    def fires(self, perimeters=(), incidents=None):
        """Publish these US fires. British Columbia has one, which is out."""
        serve_fires(self.mirror, perimeters, incidents)
        fields = "FIRE_NUMBER FIRE_YEAR INCIDENT_NAME CURRENT_SIZE IGNITION_DATE"
        fields += " FIRE_SIZE_HECTARES TRACK_DATE LOAD_DATE"
        out = {
            "geometry": {"type": "Point", "coordinates": [-124, 54]},
            "properties": dict.fromkeys(fields.split()) | {"FIRE_STATUS": "Out"},
        }
        self.mirror.serve(bcws.URL, {"features": [out]})
        serve_canada(self.mirror)
        serve_alerts(self.mirror)
        serve_evacuations(self.mirror)
        for feed in (*ALL_FEEDS, *evacuations.FEEDS, nws_relay.RELAY):
            with contextlib.suppress(Unavailable):
                snapshots.refresh(self.context, feed)

    def pct(self, *, recorded=False):
        serve_pct(self.mirror, recorded=recorded)
        snapshots.refresh(self.context, long_trails.FEEDS["pct"])

    def retrieve(self, location, radius_miles=30):
        source = Wildfires(location=location, radius_miles=radius_miles)
        return store(self.context, self.layer("wildfires"), wildfire.retrieve(source, self.context))

    def add(self, source, frame, location, radius_miles=30, **fields):
        place = resolve(self.context, location).place
        found = Retrieved(frame, place=place, radius_miles=radius_miles, **fields)
        return store(self.context, self.layer(source), found)

    def layer(self, source, **fields):
        order = len(self.context.layer_ids)
        layer = Layer(
            id=f"{source}-{order}",
            scope="sender",
            source=source,
            order=order,
            role="hazard",
            title={"en": source, "es": source},
            task_id=f"job-{order}",
            **fields,
        )
        self.context.runtime.tables.layers.create(layer)
        self.context.layer_ids.append(layer.id)
        return layer
