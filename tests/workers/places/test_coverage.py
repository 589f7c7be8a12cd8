import pytest
import shapely

from trailtext.geography.trails import profiles
from trailtext_workers.places.coverage import US, covered, jurisdictions, jurisdictions_of
from trailtext_workers.places.gazetteer import towns_in
from trailtext_workers.places.resolve import resolve


@pytest.mark.parametrize(
    ("lat", "lon", "codes"),
    [
        (48.998, -120.0, {"WA"}),
        (49.003, -120.0, {"BC"}),
        (48.985, -123.07, {"WA"}),  # Point Roberts
        (48.60, -123.10, {"WA"}),  # San Juan Island
        (48.43, -123.37, {"BC"}),  # Victoria
        (49.51, -115.77, {"BC"}),  # Cranbrook, which keeps Alberta's time
        (51.18, -115.57, {"AB"}),  # Banff
        (62.45, -114.37, {"NT"}),  # Yellowknife, which keeps it too
        (49.77, -94.49, {"ON"}),  # Kenora, which keeps Manitoba's
        (45.48, -75.70, {"QC"}),  # Gatineau
        (45.40, -75.69, {"ON"}),  # Ottawa
        (46.24, -63.13, {"PE"}),
        (32.50, -117.0, {"elsewhere"}),  # Tijuana
        (44.0, -124.2, {"OR"}),  # just offshore
        (33.39, -118.42, {"CA"}),  # Catalina
        (52.9, 173.1, {"AK"}),  # Attu
        (13.45, 144.78, {"GU"}),
        (-43.73, 170.1, {"elsewhere"}),
        (40.0, -140.0, set()),
    ],
)
def test_a_point_is_in_one_jurisdiction(lat, lon, codes):
    assert jurisdictions_of(shapely.Point(lon, lat)) == codes


def test_a_radius_reaches_across_borders():
    harts = shapely.Point(-120.67, 48.7207)  # 19.3 miles from Canada
    assert (jurisdictions_of(harts, 18), jurisdictions_of(harts, 21)) == ({"WA"}, {"WA", "BC"})
    assert jurisdictions_of(shapely.Point(-116.47, 32.61), 10) == {"CA", "elsewhere"}


def test_ending_at_a_border_is_not_crossing_it(context):
    assert jurisdictions(resolve(context, "PCT")) == {"CA", "OR", "WA"}
    texts = ["Washington", "PCT mile 2656", "WA Section L", "Cascades", "Manning Park"]
    shares = [covered(resolve(context, text), US) for text in texts]
    assert shares == ["all", "all", "all", "part", "none"]


def test_every_landmark_lies_in_its_own_state():
    for mark in profiles()["pct"].landmarks:
        assert mark.state in jurisdictions_of(shapely.Point(mark.lon, mark.lat), 0.5), mark.name


def test_towns_come_largest_first_and_once_each():
    towns = towns_in((-122.5, 47.2, -120.2, 48.4))
    names = [town.name for town in towns]
    assert names[0] == "Seattle"
    assert {"Snoqualmie Pass", "Skykomish", "Stehekin"} <= set(names)
    assert names.count("Snoqualmie Pass") == names.count("Seattle") == 1
    assert "Stevens Pass" not in names
    assert towns == sorted(towns, key=lambda town: -town.population)
    assert "Adak" in [town.name for town in towns_in((175, 50, -170, 54))]
