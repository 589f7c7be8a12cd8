"""Every feed that sample mode serves."""

from trailtext.cli.sample.server import Handler


def sample_feeds() -> dict[str, Handler]:
    return {}


def quiet_feeds() -> dict[str, Handler]:
    return {}
