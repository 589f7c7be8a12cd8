from datetime import timedelta

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely

from tests.workers.datasets.shelf import points
from trailtext.errors import BadInput, TooLarge, Unavailable
from trailtext.records.base import now
from trailtext.records.gap import Gap
from trailtext_workers.datasets.matching import by_key, by_nearness

JOIN = "join_datasets"
HERE = "47.6, -120.66"
LONG = 2**62


def pairs(frame, *columns):
    return frame[list(columns)].astype("Int64").fillna(-1).to_numpy().tolist()


@pytest.mark.parametrize("seed", range(6))
def test_joins_agree_with_pandas_when_one_side_writes_its_ids_as_text(shelf, seed):
    random = np.random.default_rng(seed)

    def table(name):
        size = int(random.integers(0, 120)) if seed else 0 if name == "theirs" else 9
        ids = pd.array(random.integers(0, 40, size) + LONG * (seed % 2), dtype="Int64")
        ids[random.random(size) < 0.15] = pd.NA
        return pd.DataFrame({"id": ids, name: np.arange(size) + LONG})

    left, right = table("ours"), table("theirs")
    texts = [None if i is pd.NA else f"{i}{random.choice(['', '.0', ' '])}" for i in right["id"]]
    shelf.put("stations", left)
    shelf.put("reports", right.drop(columns="id").assign(ref=pd.Series(texts, dtype="str")))
    keyed = right.dropna().convert_dtypes()
    is_matched = left["id"].isin(keyed["id"]) & left["id"].notna()
    on = {"left": "stations", "right": "reports", "on": "id", "rightOn": "ref"}

    for keep, how in (("all", "left"), ("matched", "inner")):
        receipt, rows = shelf.run(JOIN, **on, keep=keep)
        expected = left.merge(keyed, on="id", how=how)
        assert sorted(pairs(rows, "ours", "theirs")) == sorted(pairs(expected, "ours", "theirs"))
    assert (receipt["matched"], receipt["unmatched"]) == (is_matched.sum(), (~is_matched).sum())
    assert receipt["rightUnmatched"] == len(right) - keyed["id"].isin(left["id"].dropna()).sum()
    assert receipt["duplicateKeys"] == {
        side: (frame["id"].value_counts() > 1).sum()
        for side, frame in (("left", left), ("right", right))
    }
    _, rows = shelf.run(JOIN, **on, keep="unmatched")
    assert rows["ours"].tolist() == left["ours"][~is_matched].tolist()


@pytest.mark.parametrize(
    ("ours", "theirs", "matches"),
    [
        (220303.0, "220303", True),
        (220303, "220303.0", True),
        (2134, "02134", True),
        (0.1, "0.10", True),
        (2**53 + 1, str(2**53 + 1), True),
        (2**53 + 1, str(2**53), False),
        (2**53 + 1, float(2**53), False),
        ("007", "7", False),
        ("", " ", False),
        (None, None, False),
        (np.nan, "nan", False),
    ],
)
def test_which_keys_are_the_same(ours, theirs, matches):
    assert (by_key([pd.Series([ours])], [pd.Series([theirs])]).right[0] == 0) == matches


def test_every_part_of_a_key_must_match():
    left = [pd.Series(["WA", "WA", "OR", None]), pd.Series([1, 2, 1, 1])]
    right = [pd.Series(["OR", "WA", None]), pd.Series(["1", "1", "1"])]
    assert by_key(left, right).right.tolist() == [1, -1, 0, -1]


def test_a_join_that_would_explode_is_refused():
    same = [pd.Series([7] * 2000)]
    with pytest.raises(TooLarge, match="4,000,000 rows"):
        by_key(same, same)


@pytest.mark.parametrize(("ours", "theirs", "lon"), [(15, 60, -120), (60, 15, -120), (30, 30, 180)])
def test_nearness_agrees_with_measuring_every_pair(ours, theirs, lon):
    random = np.random.default_rng(ours)
    a, b = (random.uniform([lon - 0.2, 51], [lon + 0.2, 51.3], (n, 2)) for n in (ours, theirs))
    a[:, 0], b[:, 0] = (a[:, 0] + 180) % 360 - 180, (b[:, 0] + 180) % 360 - 180
    geod = pyproj.Geod(ellps="WGS84")
    miles = np.array([[geod.inv(*p, *q)[2] for q in b] for p in a]) / 1609.344
    found = by_nearness(*(gpd.GeoDataFrame(geometry=shapely.points(p)) for p in (a, b)), 2)
    is_near = miles.min(axis=1) <= 2
    assert 0 < is_near.sum() < ours
    assert found.right.tolist() == np.where(is_near, miles.argmin(axis=1), -1).tolist()
    assert found.columns["count"].tolist() == (miles <= 2).sum(axis=1).tolist()
    assert found.columns["miles"][is_near] == pytest.approx(miles.min(axis=1)[is_near])


def chargers(shelf):
    rows = points(("Inside", -120.66, 47.7), ("Town", -120.66, 47.5), ("Edge", -120.66, 47.2))
    shelf.put("chargers", rows, location=HERE, radius_miles=30, credit="AFDC", checked_at=now())


def fires(shelf, radius_miles=35, **found):
    burning = [shapely.box(-120.9, 47.62, -120.4, 47.8)]
    rows = gpd.GeoDataFrame({"name": ["Alder"]}, geometry=burning, crs=4326)
    shelf.put("wildfires", rows, role="hazard", location=HERE, radius_miles=radius_miles, **found)


def away(shelf, keep="unmatched"):
    return shelf.run(JOIN, left="chargers", right="wildfires", withinMiles=5, keep=keep)


def test_a_result_is_as_old_as_its_oldest_input_and_credits_both(shelf):
    chargers(shelf)
    then = now() - timedelta(hours=3)
    fires(shelf, credit="NIFC WFIGS", checked_at=then, stale=True)
    receipt, rows = away(shelf, "all")
    assert rows["wildfires_miles"].fillna(-1).tolist() == [0, -1, -1]
    assert rows["wildfires_count"].tolist() == [1, 0, 0]
    layer = shelf.context.layer(receipt["datasetId"])
    assert (layer.checked_at, receipt["stale"], layer.credit) == (then, True, "AFDC, NIFC WFIGS")
    assert layer.style


@pytest.mark.parametrize("keep", ["unmatched", "all"])
def test_a_row_beyond_the_search_for_fires_is_not_away_from_them(shelf, keep):
    chargers(shelf)
    fires(shelf, radius_miles=30)
    receipt, rows = away(shelf, keep)
    assert "Town" in set(rows["name"]) and "Edge" not in set(rows["name"])
    assert (receipt["unchecked"], receipt["couldNotCheck"]) == (1, ["wildfires near some of them"])


def test_a_row_beside_a_country_without_a_fire_feed_is_not_away_from_fires(shelf):
    rows = points(("Border", -116.63, 32.59), ("Inland", -116.63, 32.85))
    where = {"location": "32.8, -116.6", "radius_miles": 60}
    shelf.put("chargers", rows, **where)
    shelf.put("wildfires", points(), role="hazard", **where)
    assert away(shelf)[1]["name"].tolist() == ["Inland"]


def test_too_small_a_search_for_fires_says_how_far_to_look(shelf):
    chargers(shelf)
    fires(shelf, radius_miles=6)
    with pytest.raises(BadInput, match="radiusMiles 35 or more"):
        away(shelf)


def test_nothing_is_away_from_fires_during_an_outage(shelf):
    chargers(shelf)
    fires(shelf, missing=[Gap(title={"en": "new fires", "es": "incendios nuevos"})])
    with pytest.raises(Unavailable, match="lacks new fires"):
        away(shelf)
    shelf.put("wildfires", None, role="hazard", status="unavailable")
    with pytest.raises(Unavailable, match="not the same as empty"):
        away(shelf)


def test_clashing_columns_are_renamed_and_a_table_takes_the_others_geometry(shelf):
    shelf.put("notes", pd.DataFrame({"id": [2, 9], "name": ["b", "z"], "spots_name": ["", ""]}))
    shelf.put("spots", points(("A", 1, 1), ("B", 2, 2), id=[1, 2]))
    _, rows = shelf.run(JOIN, left="notes", right="spots", on="id")
    assert list(rows) == ["id", "name", "spots_name", "spots2_name", "geometry"]
    assert rows.geometry.tolist() == [shapely.Point(2, 2), None]


def test_errors_name_what_there_is(shelf):
    shelf.put("notes", pd.DataFrame({"id": [1], "name": ["a"], "_secret": [1]}))
    for arguments, said in [
        ({"right": "notes", "on": "_hidden"}, "The columns are: id, name.$"),
        ({"right": "other-7", "on": "id"}, "In view: notes-0"),
        ({"right": "notes", "withinMiles": 1}, "no geometry"),
    ]:
        with pytest.raises(BadInput, match=said):
            shelf.run(JOIN, **arguments)
