"""Sources and queries run as a worker would run them, with each awaited refresh done in line."""

import contextlib
import itertools
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.standins.hazards import serve_quiet
from trailtext.errors import Pending, Unavailable
from trailtext.queries.place_check import CheckPlace
from trailtext.queries.registry import QUERIES
from trailtext.records.base import now
from trailtext.sources.registry import sources
from trailtext_workers import layers
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.gate import Gate
from trailtext_workers.feeds.registry import feeds
from trailtext_workers.places.resolve import resolve
from trailtext_workers.sources.registry import retriever
from trailtext_workers.tasks.answerers import ANSWERERS


class Desk:
    def __init__(self, runtime):
        self.context = Context.open(runtime)
        self.tables = runtime.tables
        self._orders = itertools.count()

    def configure(self, **changes):
        runtime = self.context.runtime
        settings = runtime.settings.model_copy(update=changes)
        self.context = Context.open(replace(runtime, settings=settings))

    def retrieve(self, tool, **arguments):
        """The stored layer and its rows."""
        source = sources(self.context.settings)[tool].model_validate(arguments)
        order = next(self._orders)
        layer = source.blank_layer(order, f"task-{order}")
        found = self.patiently(lambda: retriever(source)(source, self.context))
        self.tables.layers.create(layer)
        layer = layers.store(self.context, layer, found)
        self.context.layer_ids.append(layer.id)
        return layer, found.frame

    def ask(self, tool, **arguments):
        query = QUERIES[tool].model_validate(arguments)
        return self.patiently(lambda: ANSWERERS[tool](query, self.context))

    def check(self, location):
        place = self.patiently(lambda: resolve(self.context, location)).place
        return self.ask(CheckPlace.tool, place=place)

    def fetch(self, feed, at=None):
        """What would be stored for a feed's first reply."""
        settings = self.context.settings
        gate = Gate(feed, settings, feed.blank_status(settings), at or now())
        return gate.admit(feed.fetch(self.context), None).frame

    def refresh(self, *names):
        for name in names:
            with contextlib.suppress(Unavailable):
                snapshots.refresh(self.context, feeds(self.context.settings)[name])

    def accept(self, *names):
        """Refresh as the operator's Accept does, so that whatever has left a feed is gone."""
        for name in names:
            self.tables.feeds.set(name, accepted_count=0)
        self.refresh(*names)

    def age(self, hours):
        """Make every snapshot this old."""
        for name in self.tables.feeds.keys(None):
            self.tables.feeds.set(name, fetched_at=now() - timedelta(hours=hours))

    def patiently(self, work):
        # A slow machine must not use up a job's patience.
        self.context = replace(self.context, asked_at=now() + timedelta(hours=1))
        for _ in range(5):
            try:
                return work()
            except Pending:
                for status in self.tables.feeds.scan():
                    if status.attempted_at is None:
                        self.refresh(status.id)
        raise AssertionError("The job never stopped waiting.")


@pytest.fixture
def desk(runtime, mirror):
    serve_quiet(mirror)
    desk = Desk(runtime)
    yield desk
    desk.context.http.close()
