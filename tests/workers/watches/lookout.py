"""Watches on real stores, with the tools, the sweep and the send job run in this process."""

import json
from dataclasses import replace
from datetime import timedelta

import pytest
import shapely

from tests.shared import shared
from tests.standins.arcgis import incident, perimeter, serve_fires, serve_pct
from tests.standins.hazards import serve_quiet
from tests.workers.analysis.ground import offset
from tests.workers.sources.desk import Desk
from trailtext.channels import outbox
from trailtext.queries.watches import ListWatches, StartWatch, StopWatch
from trailtext.records.conversation import Conversation
from trailtext_workers.queries import watches
from trailtext_workers.watches.sweep import sweep
from trailtext_workers.watches.topics import TOPICS, feeds_of

HOME = (-116.72, 33.75)
"""In California, whose evacuation orders can be seen."""
AT_HOME = "33.7500, -116.7200"
FIRE_FEEDS = ("wfigs-perimeters", "wfigs-incidents")


def fire(name, miles, bearing=90, *, origin=HOME, **details):
    """A square fire whose nearest edge is this far off."""
    return perimeter(name, *offset(*origin, bearing, miles + 0.5), acres=640, **details)


def progression(name):
    """A real fire's perimeters, in order."""
    path = shared(f"samples/fire/wfigs_daily_derived/progression_{name}_2024.geojson")
    return [shapely.geometry.shape(f["geometry"]) for f in json.loads(path.read_text())["features"]]


class Lookout(Desk):
    def __init__(self, runtime, mirror):
        super().__init__(runtime)
        self.runtime, self.mirror = runtime, mirror
        serve_quiet(mirror)
        serve_pct(mirror)
        # Only the feeds that a test refreshes have snapshots, which keeps it quick.
        for topic in TOPICS.values():
            for feed in feeds_of(topic, runtime.settings):
                status = feed.blank_status(runtime.settings)
                status.attempted_at = status.created_at + timedelta(days=1)
                status.error = "Not fetched in this test."
                self.tables.feeds.create(status)
        self.fires(incidents=[])
        self.refresh("nws-messages")

    def fires(self, *perimeters, incidents=None):
        far = ("Far", -81.5, 27.5)
        points = [incident(*far), *(incidents or ())]
        serve_fires(self.mirror, [perimeter(*far), *perimeters], points)
        self.refresh(*FIRE_FEEDS[: 1 if incidents is None else 2])

    def redraw(self, name, shape):
        made = perimeter(name, shape.centroid.x, shape.centroid.y)
        made["geometry"] = json.loads(shapely.to_geojson(shape))
        self.fires(made)

    def break_every_feed_but_fires(self):
        """As behind a mirror that has only WFIGS."""
        for path in [path for path in self.mirror.routes if "WFIGS" not in path]:
            del self.mirror.routes[path]
        settings = self.context.settings
        names = {feed.name for topic in TOPICS.values() for feed in feeds_of(topic, settings)}
        self.refresh(*names.difference(FIRE_FEEDS))

    def sender(self, scope="ann", **fields):
        fields = {"address": "+12025550101", "via": "+12025550100"} | fields
        self.tables.conversations.create(Conversation(id=scope, scope=scope, **fields))
        return replace(self.context, scope=scope)

    def watch(self, location=AT_HOME, scope="ann", **arguments):
        query = StartWatch(location=location, **arguments)
        return self.patiently(lambda: watches.start(query, self.sender(scope)))

    def unwatch(self, location=None, scope="ann"):
        return watches.stop(StopWatch(location=location), self.sender(scope))

    def watching(self, scope="ann"):
        return watches.listing(ListWatches(), self.sender(scope)).watches

    def sweep(self):
        """The words of the alerts that are waiting after a sweep. They count as delivered."""
        sweep(self.context)
        waiting = list(self.tables.messages.scan(state="pending"))
        for message in waiting:
            outbox.record(self.runtime, message.id, "delivered", sid=message.id)
        return [message.body for message in waiting]

    def rewind(self, scope="ann", **span):
        """Move a sender's clocks back, as if that much time had passed."""
        gone = timedelta(**span)

        def older(watcher):
            watcher.due_at -= gone
            watcher.counted = [at - gone for at in watcher.counted]
            for alert in watcher.alerts:
                alert.at -= gone
            for memory in watcher.memories.values():
                memory.gone_since = {key: at - gone for key, at in memory.gone_since.items()}

        self.tables.watchers.update(scope, older)
        for watch in self.tables.watches.scan(scope=scope):
            earlier = {name: getattr(watch, name) - gone for name in ("created_at", "ends_at")}
            self.tables.watches.set(watch.id, **earlier)


@pytest.fixture
def lookout(runtime, mirror):
    lookout = Lookout(runtime, mirror)
    yield lookout
    lookout.context.http.close()
