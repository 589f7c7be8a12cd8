import pytest
import shapely

from tests.workers.analysis.ground import at, disc, meridian_trail, offset, on
from trailtext_workers.analysis.searched import searched_around

TRAIL = meridian_trail()
POINT = at(shapely.Point(-121, 47))
REGION = at(disc(-121, 47, 50), "region")


@pytest.mark.parametrize(
    ("located", "searched", "truth"),
    [
        (POINT, POINT, 30),
        (at(shapely.Point(offset(-121, 47, 90, 12))), POINT, 18),
        (POINT, REGION, 80),
        (at(disc(-121, 47, 20), "region"), POINT, 10),
        (on(TRAIL, 110), on(TRAIL, 100, 200), 30),
        (on(TRAIL, 110, 150), on(TRAIL, 100, 200), 30),
        (on(TRAIL, 100, 120), on(TRAIL, 100), 10),
        (on(TRAIL, 190, 225), on(TRAIL, 100, 200), 5),
    ],
)
def test_a_search_speaks_for_what_is_left_of_its_radius_and_never_more(located, searched, truth):
    assert truth - 0.3 < searched_around(located, searched, 30) <= truth + 0.001


@pytest.mark.parametrize(
    ("located", "searched"),
    [
        (at(shapely.Point(offset(-121, 47, 90, 31))), POINT),
        (REGION, POINT),
        (on(TRAIL, 100, 140), on(TRAIL, 100)),
        pytest.param(REGION, at(REGION.shape.exterior, "trail"), id="the middle of a loop"),
    ],
)
def test_a_search_does_not_speak_for_a_place_that_reaches_outside_it(located, searched):
    assert searched_around(located, searched, 30) < 0
