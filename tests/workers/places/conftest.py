import contextlib

import pytest

from tests.standins.arcgis import serve_pct
from trailtext.errors import Unavailable
from trailtext_workers.context import Context
from trailtext_workers.feeds import gnis, lands, long_trails, snapshots


@pytest.fixture
def bare(runtime):
    """Nothing has been fetched."""
    context = Context.open(runtime)
    yield context
    context.http.close()


@pytest.fixture
def context(bare, mirror):
    """The schematic PCT is there, and GNIS and the outlines of public lands are down."""
    serve_pct(mirror)
    snapshots.refresh(bare, long_trails.FEEDS["pct"])
    give_up_on(bare, gnis.GNIS, *lands.FEEDS)
    return bare


def give_up_on(context, *feeds):
    for feed in feeds:
        with contextlib.suppress(Unavailable):
            snapshots.refresh(context, feed)
