import contextlib

import pytest

from tests.standins.arcgis import serve_pct
from trailtext.errors import Unavailable
from trailtext_workers.context import Context
from trailtext_workers.feeds import gnis, pcta, snapshots


@pytest.fixture
def bare(runtime):
    """Nothing has been fetched."""
    context = Context.open(runtime)
    yield context
    context.http.close()


@pytest.fixture
def context(bare, mirror):
    """The schematic PCT is there, and GNIS is down."""
    serve_pct(mirror)
    snapshots.refresh(bare, pcta.PCT)
    with contextlib.suppress(Unavailable):
        snapshots.refresh(bare, gnis.GNIS)
    return bare
