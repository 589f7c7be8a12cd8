"""Only the tests of growth need Redis and MinIO."""

import pytest

from tests.standins.mirror import Mirror
from tests.standins.tiles import serve_tiles
from tests.workers.sources.desk import desk  # noqa: F401
from trailtext.settings import Settings
from trailtext_workers.render import cartographer as cartographer_module
from trailtext_workers.render.cartographer import Cartographer


@pytest.fixture(scope="session")
def drawing_settings(tmp_path_factory):
    with Mirror() as mirror:
        serve_tiles(mirror)
        yield Settings(
            data_dir=tmp_path_factory.mktemp("maps"), feed_mirror=mirror.url, tile_deadline_s=60
        )


@pytest.fixture(scope="session")
def cartographer(drawing_settings):
    """Over flat tiles that always load."""
    cartographer = Cartographer(drawing_settings)
    yield cartographer
    cartographer.close()


@pytest.fixture
def configured(mirror, tmp_path):
    """Makes cartographers with their own settings, which share this test's mirror and cache."""
    made = []

    def make(**settings):
        defaults = {"data_dir": tmp_path, "feed_mirror": mirror.url, "tile_deadline_s": 60}
        made.append(Cartographer(Settings(**defaults | settings)))
        return made[-1]

    yield make
    for cartographer in made:
        cartographer.close()


@pytest.fixture
def inspect(cartographer, monkeypatch):
    """Draws a scene, and gives the picture with the plan and the labels that went into it."""
    letter, seen = cartographer_module.letter, []

    def watched(scene, plan, *rest):
        seen[:] = plan, letter(scene, plan, *rest)
        return seen[1]

    monkeypatch.setattr(cartographer_module, "letter", watched)
    return lambda scene: (cartographer.draw(scene), *seen)
