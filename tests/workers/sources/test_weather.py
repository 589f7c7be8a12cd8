"""Alerts, the forecast, smoke and air. Replies are made up, except where a recording is named."""

import re
from datetime import UTC, datetime, timedelta

import orjson
import pytest
from pydantic import SecretStr

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer
from trailtext.errors import NotCovered, Unavailable
from trailtext.records.base import now
from trailtext_workers.feeds import hms, nws_alerts
from trailtext_workers.queries import forecast

ALERTS, SMOKE = "retrieve_alert_layer", "retrieve_smoke_layer"
LON, LAT = -121.60, 44.10
HERE = f"{LAT}, {LON}"
ZONES = {"ORZ608": h.box(LON, LAT, 10), "ORZ611": h.box(LON + 0.5, LAT, 10)}
RED_FLAG = h.alert("Red Flag Warning", "ORZ608")


def recording(name):
    return shared(f"samples/fire/{name}")


def test_a_red_flag_warning_is_placed_by_its_fire_zone(desk, mirror):
    h.serve_alerts(mirror, [RED_FLAG, h.alert("Fire Weather Watch", "ORZ611")], ZONES)
    layer, rows = desk.retrieve(ALERTS, location=HERE)
    assert list(rows["name"]) == ["Red Flag Warning", "Fire Weather Watch"]
    assert list(rows["distance_miles"].round()) == [0, 15]
    assert rows["ends_at"][0].isoformat() == RED_FLAG["properties"]["ends"]
    assert layer.missing == []


def test_the_zone_query_finds_what_the_point_query_leaves_out(desk, mirror):
    place = "40.4009, -105.0044"
    desk.retrieve(ALERTS, location="Colorado")  # the snapshot is from before the warning
    warning = h.alert("Red Flag Warning", "COZ238")
    h.serve_alerts(mirror, [warning], {"COZ238": h.box(-105, 40.4, 10)}, by_point=False)
    assert list(desk.retrieve(ALERTS, location=place)[1]["distance_miles"]) == [0]


def test_a_warning_whose_outline_is_down_still_covers_the_point_and_is_never_none(desk, mirror):
    h.serve_alerts(mirror, [RED_FLAG], ZONES)
    mirror.fail(f"{h.NWS_URL}/zones", 503)
    assert list(desk.retrieve(ALERTS, location=HERE)[1]["distance_miles"]) == [0]
    with pytest.raises(Unavailable, match="outline"):
        desk.retrieve(ALERTS, location="Oregon")
    assert desk.retrieve(ALERTS, location="Colorado")[0].feature_count == 0


def test_a_point_also_gets_alerts_that_are_not_about_fire(desk, mirror):
    h.serve_alerts(mirror, [h.alert("Flash Flood Warning", rings=h.box(LON, LAT))])
    assert list(desk.retrieve(ALERTS, location=HERE)[1]["name"]) == ["Flash Flood Warning"]


def test_only_distinct_alerts_that_are_in_force_are_kept(desk, mirror):
    replaced = h.alert("Fire Weather Watch", "ORZ608", "ORZ611", id="old")
    update = {"messageType": "Update", "references": [{"identifier": "old"}]}
    alerts = [
        replaced,
        h.alert("Red Flag Warning", "ORZ608", id="first", **update),
        h.alert("Red Flag Warning", "ORZ608", id="twice"),
        h.alert("Red Flag Warning", "ORZ611", id="drill", status="Test"),
        h.alert("Red Flag Warning", "ORZ611", id="off", messageType="Cancel"),
        h.alert("Red Flag Warning", "ORZ611", id="over", ends_in_h=-1),
        h.alert("Fire Warning", "ORZ611", id="lapsed", expires=h.ago(1).isoformat()),
    ]
    h.serve_alerts(mirror, alerts, ZONES)
    rows = desk.fetch(nws_alerts.FIRE_ALERTS)
    assert sorted(zip(rows["id"], rows["zone"], strict=True)) == [
        ("first", "ORZ608"),
        ("lapsed", "ORZ611"),
        ("old", "ORZ611"),
    ]


def test_a_zone_is_fetched_once_and_only_from_the_weather_service(desk, mirror):
    stray = h.alert("Red Flag Warning", affectedZones=["https://other.example.org/zones/ORZ1"])
    h.serve_alerts(mirror, [RED_FLAG, stray], ZONES)
    for _ in range(2):
        assert desk.fetch(nws_alerts.FIRE_ALERTS).geometry.notna().sum() == 1
    assert mirror.count(f"{h.NWS_URL}/zones") == 1
    assert mirror.count("https://other.example.org") == 0


def test_recorded_alerts_give_the_fire_weather_ones(desk, mirror):
    def absolute(match):
        return (now() + timedelta(seconds=int(match[1]))).isoformat()

    text = recording("nws/alerts_active_west_2026-07-15_RELATIVE_TIMES.json").read_text()
    mirror.serve(
        f"{h.NWS_URL}/alerts/active", re.sub(r"date:now ([+-]\d+) seconds", absolute, text)
    )
    mirror.serve(
        f"{h.NWS_URL}/zones/fire", {"geometry": {"type": "Point", "coordinates": [-120, 44]}}
    )
    rows = desk.fetch(nws_alerts.FIRE_ALERTS)
    assert rows.groupby("name")["id"].nunique().to_dict() == {
        "Fire Weather Watch": 2,
        "Red Flag Warning": 9,
    }
    assert rows.geometry.notna().all()


@pytest.mark.parametrize(("name", "count"), [("empty", 0), ("active_zone_2019-12-20", 1)])
def test_other_recorded_alert_replies_are_read(desk, mirror, name, count):
    mirror.serve(f"{h.NWS_URL}/alerts/active", recording(f"nws/alerts_{name}.json"))
    assert len(nws_alerts.active(desk.context.http)) == count


def test_the_recorded_forecast_is_read_in_local_time_until_it_runs_out(desk, mirror, monkeypatch):
    mirror.serve(f"{h.NWS_URL}/points", recording("nws/points_anchorage.json"))
    url = f"{h.NWS_URL}/gridpoints/AER/143,236/forecast"
    mirror.serve(url, recording("nws/forecast_anchorage.json"))
    monkeypatch.setattr(forecast, "now", lambda: datetime(2026, 1, 20, 19, tzinfo=UTC))
    brief = desk.ask("get_forecast", location="61.2181, -149.9003").brief()
    assert (brief["issued"], brief["elevationFt"]) == ("Jan 20 3:19am AKST", 98)
    assert brief["periods"][0] == {
        "name": "Today",
        "until": "Jan 20 6pm AKST",
        "summary": "Mostly Sunny",
        "highF": 27,
        "windMph": [0],
        "precipitationPercent": 4,
    }
    monkeypatch.setattr(forecast, "now", lambda: datetime(2026, 2, 20, tzinfo=UTC))
    with pytest.raises(Unavailable, match="out of date"):
        desk.ask("get_forecast", location="61.2181, -149.9003")


def test_wind_is_read_from_text_and_neighbours_share_a_request(desk, mirror):
    mirror.fail(f"{h.NWS_URL}/points", 500, times=1)
    for location in ("44.100012, -121.600012", "44.1002, -121.6002"):
        period = desk.ask("get_forecast", location=location).periods[0]
        assert (period.wind_mph, period.gust_mph, period.wind_from) == ((5, 15), 25, "SW")
    assert mirror.count(h.NWS_URL) == 3


def test_the_recorded_404_means_not_covered_and_other_failures_do_not(desk, mirror):
    mirror.fail(f"{h.NWS_URL}/points", 404)
    with pytest.raises(Unavailable):
        desk.ask("get_forecast", location=HERE)
    mirror.heal()
    mirror.serve(f"{h.NWS_URL}/points", recording("nws/points_404_outside_us.json"), status=404)
    with pytest.raises(NotCovered):
        desk.ask("get_forecast", location=HERE)


def test_recorded_smoke_is_read_until_it_is_two_days_old(desk, mirror):
    plumes = orjson.loads(recording("hms/smoke_featureserver_2026-07-30.geojson").read_bytes())
    mirror.serve(h.SMOKE_URL, ArcGISLayer(plumes["features"], id_field="FID"))
    smoke = desk.fetch(hms.SMOKE, datetime(2026, 7, 31, tzinfo=UTC))
    assert smoke["density"].value_counts().to_dict() == {"Light": 28, "Medium": 27, "Heavy": 24}
    assert smoke["observed_at"].max() == datetime(2026, 7, 30, 17, tzinfo=UTC)
    with pytest.raises(Unavailable, match="frozen"):
        desk.fetch(hms.SMOKE, datetime(2026, 8, 2, tzinfo=UTC))


def test_numeric_smoke_density_is_refused_as_a_change_of_schema(desk, mirror):
    mirror.serve(h.SMOKE_URL, ArcGISLayer([h.plume(LON, LAT, 27.0)]))
    with pytest.raises(Unavailable, match="Density"):
        desk.fetch(hms.SMOKE)


def test_smoke_overhead_is_the_heaviest_of_the_newest_window(desk, mirror):
    plumes = [
        h.plume(LON, LAT, "Heavy", hours_ago=5),
        h.plume(LON, LAT, "Medium", hours_ago=2.5),
        h.plume(LON, LAT, "Light", hours_ago=2),
        h.plume(LON + 0.4, LAT, "Heavy", miles=5, hours_ago=1),
    ]
    h.serve_smoke(mirror, plumes)
    layer, _ = desk.retrieve(SMOKE, location=HERE)
    assert (layer.feature_count, layer.details.overhead) == (4, "Medium")
    assert desk.retrieve(SMOKE, location="44.6, -121.6")[0].details.overhead == "none"


@pytest.fixture
def keyed(desk):
    desk.configure(airnow_key=SecretStr("made-up-airnow-key"))
    return desk


def test_the_recorded_airnow_reply_is_read_by_its_new_field_names(keyed, mirror):
    mirror.serve(h.AIRNOW_URL, recording("airquality/airnow_current_napa_2026-09-12.json"))
    air = keyed.ask("get_air_quality", location="38.2975, -122.2869")
    assert (air.aqi, air.category, air.pollutant, air.site) == (52, "Moderate", "PM2.5", "Vallejo")
    assert air.observed_at == datetime(2026, 9, 12, 15, tzinfo=UTC)
    assert air.credit == "Bay Area Air District, AirNow"
    assert air.stale and not air.estimate


def test_the_recorded_lack_of_a_monitor_is_not_clean_air(keyed, mirror):
    mirror.serve(h.AIRNOW_URL, recording("airquality/airnow_no_monitor.json"))
    with pytest.raises(NotCovered, match="50 miles"):
        keyed.ask("get_air_quality", location=HERE)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ([{"AQI": 40, "ParameterName": "PM2.5"}], "nowcastAQI"),
        ({"WebServiceError": [{"Message": "Made-up fault"}]}, "reported an error"),
    ],
)
def test_an_airnow_reply_without_readings_is_unavailable(keyed, mirror, reply, reason):
    mirror.serve(h.AIRNOW_URL, reply)
    with pytest.raises(Unavailable, match=reason):
        keyed.ask("get_air_quality", location=HERE)


def test_a_negative_index_is_unknown(keyed, mirror):
    h.serve_air(mirror, aqi=-999)
    with pytest.raises(Unavailable, match="no reading"):
        keyed.ask("get_air_quality", location=HERE)


def test_open_meteo_is_asked_only_when_the_operator_opts_in(desk, mirror):
    h.serve_air(mirror, aqi=151)
    with pytest.raises(NotCovered, match="No air quality monitor"):
        desk.ask("get_air_quality", location=HERE)
    desk.configure(airnow_key=SecretStr("wrong"))
    with pytest.raises(Unavailable, match="TRAILTEXT_AIRNOW_KEY"):
        desk.ask("get_air_quality", location=HERE)
    assert mirror.count(h.OPEN_METEO_URL) == 0

    desk.configure(open_meteo=True)
    for _ in range(2):
        air = desk.ask("get_air_quality", location=HERE)
        assert (air.aqi, air.category, air.estimate) == (151, "Unhealthy", True)
        assert air.missing[0].title["en"] == "air monitors"
    assert mirror.count(h.OPEN_METEO_URL) == 1
