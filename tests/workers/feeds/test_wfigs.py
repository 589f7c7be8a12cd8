"""The WFIGS client over loopback, on real recordings and on made-up faults."""

import orjson
import pytest
import shapely

from tests.shared import shared
from tests.standins.arcgis import (
    INCIDENTS_URL,
    PERIMETERS_URL,
    ArcGISLayer,
    incident,
    perimeter,
    recorded_fires,
    serve_fires,
)
from trailtext.errors import Unavailable
from trailtext_cli.sample.server import Response
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots, wfigs
from trailtext_workers.feeds.fires import merge
from trailtext_workers.feeds.geojson import repair, to_frame


@pytest.fixture
def context(runtime):
    return Context.open(runtime)


@pytest.fixture
def perimeters(context, mirror):
    def fetch(features, **options):
        mirror.serve(PERIMETERS_URL, ArcGISLayer(features, **options))
        return wfigs.fetch_perimeters(context)

    return fetch


def recording(name):
    return orjson.loads(shared(f"samples/fire/wfigs/{name}").read_bytes())


def named(fires, name):
    (row,) = fires.index[fires["name"] == name]
    return fires.loc[row]


def several(count):
    return [perimeter(f"Number {n}", -121, 40 + n / 10) for n in range(count)]


def test_pioneer_is_whole_though_its_main_part_arrives_as_a_hole(perimeters):
    fires = perimeters(recorded_fires("perimeters_current_2024-06-26_west.geojson"))
    assert named(fires, "Pioneer")["mapped_acres"] == pytest.approx(4634, abs=1)
    assert len(fires) == 19
    assert fires.is_valid.all()
    assert "Darlene 3" in set(fires["name"])


def test_pineland_road_is_the_same_as_a_multipolygon_and_flattened(perimeters):
    proper, flattened = (
        named(perimeters(recorded_fires(f"perimeters_current_{name}.geojson")), "Pineland Road")
        for name in ("2026-06-13_multipolygon", "2026-06-20")
    )
    assert flattened["mapped_acres"] == pytest.approx(proper["mapped_acres"], rel=1e-4)
    assert (flattened.geometry ^ proper.geometry).area < proper.geometry.area * 1e-4


def test_the_retired_schema_is_refused(perimeters):
    with pytest.raises(Unavailable, match="no longer has the fields attr_IrwinID"):
        perimeters(recording("perimeters_current_2022-11-20_OLD_SCHEMA.geojson")["features"])


@pytest.mark.parametrize("name", ["2023-11-01_complexes", "2023-07-25_west", "2026-06-20"])
def test_every_recorded_incident_is_kept_complexes_and_their_children_too(perimeters, name):
    features = recorded_fires(f"perimeters_current_{name}.geojson")
    fires = perimeters(features)
    ids = {f["properties"]["attr_IrwinID"].strip("{}").upper() for f in features if f["geometry"]}
    assert sorted(fires["id"]) == sorted(ids)
    assert fires.is_valid.all()
    assert fires["observed_at"].notna().all()


def test_recorded_points_keep_planned_burns_apart(context, mirror):
    features = recorded_fires("incidents_current_florida_2026-07-30.geojson")
    mirror.serve(INCIDENTS_URL, ArcGISLayer(features))
    fires = wfigs.fetch_incidents(context)
    burns = [f["properties"]["IncidentTypeCategory"] == "RX" for f in features]
    assert (fires["kind"] == "planned_burn").tolist() == burns
    assert 0 < sum(burns) < len(fires) == 14
    assert set(fires["state"]) == {"FL"}
    assert not fires["mapped"].any()


def test_the_recorded_error_inside_http_200_is_a_failure(context, mirror):
    mirror.serve(PERIMETERS_URL, recording("error_400_invalid_field.json"))
    with pytest.raises(Unavailable, match="error 400"):
        wfigs.fetch_perimeters(context)


def test_no_null_or_small_size_costs_a_fire_its_row(context, mirror):
    blank = dict.fromkeys(
        ["IrwinID", "UniqueFireIdentifier", "IncidentName", "IncidentTypeCategory"]
    )
    points = [incident("Sizeless", -121, 47), incident("Tiny", -121, 46, 0.1)]
    points += [incident("", -121, lat, fields=blank) for lat in (45, 44)]
    mirror.serve(INCIDENTS_URL, ArcGISLayer(points))
    fires = wfigs.fetch_incidents(context)
    assert fires["name"].tolist() == ["Sizeless", "Tiny", "Unnamed", "Unnamed"]
    assert fires["acres"].fillna(-1).tolist() == [-1, 0.1, -1, -1]
    assert set(fires["kind"]) == {"wildfire"}


def test_fires_past_the_record_cap_are_read(perimeters):
    assert len(perimeters(several(7), page_size=3)) == 7


@pytest.mark.parametrize("fault", ["error", "quota", "html", "cut", "truncated", "drop", 503])
def test_a_fault_on_a_later_page_fails_the_whole_fetch(perimeters, mirror, fault):
    mirror.fail(PERIMETERS_URL, fault, after=1)
    with pytest.raises(Unavailable):
        perimeters(several(7), page_size=3)


def test_a_server_that_repeats_its_first_page_is_refused(context, mirror):
    mirror.serve(PERIMETERS_URL, {"features": several(3), "exceededTransferLimit": True})
    with pytest.raises(Unavailable, match="stopped partway"):
        wfigs.fetch_perimeters(context)


def test_a_short_page_with_no_flag_is_caught_by_the_count(context, mirror):
    page = {"features": several(3)}
    mirror.serve(
        PERIMETERS_URL,
        lambda request: Response.json({"count": 7} if "returnCountOnly" in request.query else page),
    )
    with pytest.raises(Unavailable, match="3 of its 7"):
        wfigs.fetch_perimeters(context)


def test_growth_is_remembered_until_the_perimeter_changes_again(context, mirror):
    remembered = []
    for acres in (100, 300, 300, 900):
        serve_fires(mirror, [perimeter("Alder", -121, 47, acres)])
        snapshots.refresh(context, wfigs.PERIMETERS)
        remembered.append(snapshots.read(context, wfigs.PERIMETERS).frame["previous_acres"][0])
    assert remembered == pytest.approx([float("nan"), 100, 100, 300], rel=0.01, nan_ok=True)


def test_a_point_updates_its_perimeter_and_keeps_a_row_only_if_it_lies_apart(context, mirror):
    serve_fires(
        mirror,
        [perimeter("Alder", -121, 47, 500, contained=5), perimeter("Birch", -121, 46)],
        [incident("Alder", -121, 47, 800, contained=20), incident("Birch", -121, 46.2)],
    )
    fires = merge([wfigs.fetch_perimeters(context), wfigs.fetch_incidents(context)])
    assert named(fires, "Alder")[["acres", "contained", "mapped"]].tolist() == [800, 20, True]
    assert fires[fires["name"] == "Birch"]["mapped"].tolist() == [True, False]


def test_unclosed_rings_are_read_and_projected_coordinates_are_not():
    def shape(ring):
        return to_frame([{"geometry": {"type": "Polygon", "coordinates": [ring]}}], []).geometry[0]

    assert shape([[0, 0], [1, 0], [1, 1]]).area == 0.5
    assert shape([[0, 0], [1e6, 0], [1e6, 1e6], [0, 0]]) is None


def test_a_perimeter_with_no_area_becomes_a_point_rather_than_vanish():
    assert repair(shapely.Polygon([(0, 0), (1, 1), (0, 0), (0, 0)])).geom_type == "Point"
