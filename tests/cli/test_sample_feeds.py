"""Sample mode and the end-to-end tests rely on every scheduled feed having a sample."""

import pytest

from trailtext_cli.sample.feeds import quiet_feeds, sample_feeds
from trailtext_workers.context import Context
from trailtext_workers.feeds import airnow, bcws, cwfis, hms, ipaws, shelters
from trailtext_workers.feeds.registry import feeds


@pytest.fixture
def serve(mirror, runtime):
    def serve(routes):
        for url, handler in routes.items():
            mirror.serve(url, handler)
        return Context.open(runtime)

    return serve


def test_the_real_clients_read_every_sample_feed(serve, settings):
    context = serve(sample_feeds())
    wanted = [feed for feed in feeds(settings).values() if not feed.on_demand]
    wanted += [*bcws.FEEDS, *cwfis.FEEDS, ipaws.IPAWS, shelters.SHELTERS, airnow.MONITORS]
    rows = {feed.name: len(feed.fetch(context)) for feed in wanted}
    assert all(rows[name] for name in ("cwfis-outlines", "nws-messages", "fema-shelters"))
    assert (rows["wfigs-perimeters"], rows["wfigs-incidents"], rows["bc-fires"]) == (12, 16, 1)


def test_quiet_smoke_is_far_from_the_trail(serve):
    assert hms.fetch(serve(quiet_feeds())).total_bounds[0] > -90
