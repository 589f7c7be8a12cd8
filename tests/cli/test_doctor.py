"""`trailtext doctor` against made-up replies, with no stack running."""

import re

import pytest
from typer.testing import CliRunner

from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, feature, perimeter, serve_fires, serve_pct
from tests.standins.places import serve_place_data
from tests.standins.tiles import USGS_URL, serve_tiles
from trailtext.settings import Settings
from trailtext_cli.commands.doctor import app
from trailtext_cli.stack.environment import variables
from trailtext_workers.feeds import gnis, lands
from trailtext_workers.feeds.registry import feeds
from trailtext_workers.roadside import afdc, ocm

OVERPASS_URL = "https://overpass-api.de/api/interpreter"
STATION = {"id": 1, "station_name": "A", "latitude": 47.6, "longitude": -122.3, "ev_dc_fast_num": 2}


def serve_every_service(mirror):
    h.serve_quiet(mirror)
    serve_fires(mirror, [perimeter("Far Away", -81.5, 27.5, state="FL")])
    serve_pct(mirror)
    serve_place_data(mirror)
    serve_tiles(mirror)
    mirror.serve(gnis.URL, b"PK\x03\x04", status=206)
    mirror.serve(afdc.URL, {"total_results": 1, "fuel_stations": [STATION]})
    mirror.serve(ocm.URL, [{"AddressInfo": {"Latitude": 47.61, "Longitude": -122.33}}])
    mirror.serve("https://photon.komoot.io", {"features": [{}]})
    mirror.serve(OVERPASS_URL, {"elements": [{"type": "relation", "id": 1225378}]})
    for layer in lands.LAYERS:
        land = feature("Polygon", h.box(-107, 37), {layer.name_field: "Made-up Wilderness"})
        mirror.serve(layer.url, ArcGISLayer([land]))


@pytest.fixture
def doctor(mirror, tmp_path):
    serve_every_service(mirror)

    def run(**env):
        base = variables(feed_mirror=mirror.url, data_dir=tmp_path)
        return CliRunner().invoke(app, env=base | env, catch_exceptions=False)

    return run


def failures(result):
    """Each failure's name, with its line and the advice under it."""
    return dict(re.findall(r"^FAIL  (.+?)  +(.*\n.*)", result.output, re.M))


def test_a_healthy_service_passes_with_every_feeds_count_and_age(
    doctor, anthropic, twilio, redis_server, minio_server
):
    mine = variables(
        redis_url=redis_server.url,
        s3_url=minio_server.url,
        s3_access_key=minio_server.access_key,
        s3_secret_key=minio_server.secret_key,
        airnow_key="made-up-airnow-key",
        ipaws=True,
        open_meteo=True,
        afdc_key="made-up",
        ocm_key="made-up",
        geocoder="photon",
    )
    twilio.webhook_url = "http://127.0.0.1:8000/sms"
    result = doctor(**anthropic.env, **twilio.env, **mine)
    assert result.exit_code == 0, result.output
    others = ["Redis", "object store", "Anthropic", "Twilio", "AirNow", "Open-Meteo", "Overpass"]
    others += ["AFDC", "Open Charge Map", "photon", "topo tiles", "imagery tiles", "NWS forecast"]
    others += ["Census geocoder", "Twilio's webhook"]
    for name in [*feeds(Settings(ipaws=True)), *others]:
        assert re.search(rf"^ok +{name} ", result.output, re.M), name
    assert re.search(r"evacuations-ca +1 record, newest 6\d min old", result.output)
    assert not twilio.sent()


def test_each_fault_is_named_with_its_remedy_and_no_secret(
    doctor, mirror, anthropic, twilio, tmp_path
):
    zone = h.ca_zone(-116.7, 33.7)
    del zone["properties"]["STATUS"]
    mirror.serve(h.CA_URL, ArcGISLayer([zone]))
    mirror.fail(h.SMOKE_URL, "quota")
    mirror.fail(f"{USGS_URL}/USGSTopo", "html")
    mirror.fail(OVERPASS_URL, 406)
    mirror.serve(afdc.URL, {"total_results": 1, "fuel_stations": [{"id": 1}]})
    mirror.fail(ocm.URL, 403)
    mirror.serve("admin/trails", {"items": [], "nextCursor": None})
    (tmp_path / "sources.toml").write_text('[[source]]\nname = "slides"')
    wrong = {
        "TWILIO_AUTH_TOKEN": "wrong-secret",
        "TRAILTEXT_AIRNOW_KEY": "wrong-secret",
        "TRAILTEXT_OCM_KEY": "wrong-secret",
        "TRAILTEXT_MODEL": "no-such-model",
        "TRAILTEXT_SOURCES_FILE": str(tmp_path / "sources.toml"),
        "TRAILTEXT_SENTENCE_MODEL_DIR": str(tmp_path),
        "TRAILTEXT_FIRM_KEY": "wrong-secret",
        "TRAILTEXT_OPERATOR_NUMBER": "555-01",
        "TRAILTEXT_HOME_TRAIL": "Teal Ridge",
        "TRAILTEXT_PUBLIC_URL": mirror.url,
        "TRAILTEXT_ADMIN_TOKEN": "wrong-secret",
    }
    result = doctor(**anthropic.env | twilio.env | wrong)
    anthropic.rejections.clear()
    expected = {
        "settings": "Nobody is texted.*TRAILTEXT_OPERATOR_NUMBER",
        "home trail": "'Teal Ridge', and no trail has that name",
        "sources file": "source slides: description",
        "sentence model": r"model_quantized\.onnx could not be read.*SENTENCE_MODEL_DIR",
        "Anthropic": "no-such-model.*TRAILTEXT_MODEL",
        "Twilio": "refused.*TWILIO_AUTH_TOKEN",
        "Twilio's webhook": "did not give.*Twilio above",
        "evacuations-ca": "no longer has the fields STATUS.*Upgrade",
        "hms-smoke": "429.*quota",
        "AirNow": "TRAILTEXT_AIRNOW_KEY.*Correct that key",
        "AFDC": "station_name.*Upgrade",
        "Open Charge Map": "TRAILTEXT_OCM_KEY.*Correct that key",
        "topo tiles": "instead of a tile",
        "Overpass": "406.*TRAILTEXT_CONTACT",
    }
    found = failures(result)
    assert (result.exit_code, found.keys()) == (1, expected.keys())
    for name, words in expected.items():
        assert re.search(words, found[name], re.S), found[name]
    assert "Did you mean TRAILTEXT_FIRMS_KEY?" in result.output
    assert "wrong-secret" not in result.output


def test_a_setting_that_cannot_be_read_stops_it_before_any_request(doctor, mirror):
    result = doctor(TRAILTEXT_FEED_REFRESH_S="soon")
    assert (result.exit_code, mirror.count()) == (1, 0)
    assert "TRAILTEXT_FEED_REFRESH_S" in failures(result)["settings"]


def test_bad_rows_an_empty_sources_file_and_a_frozen_feed_are_told(doctor, mirror, tmp_path):
    old = perimeter("Old", -81.5, 27.5, started_h_ago=24 * 40, updated_h_ago=24 * 30)
    serve_fires(mirror, [old])
    h.serve_evacuations(mirror, oregon=[h.or_zone(-121, 44), h.or_zone(44, -121)])
    (tmp_path / "sources.toml").touch()
    result = doctor(TRAILTEXT_SOURCES_FILE=str(tmp_path / "sources.toml"))
    assert re.search(r"warn +sources file .* lists no source", result.output)
    assert re.search(r"warn +evacuations-or +2 records, 1 with no usable shape", result.output)
    assert "frozen" in failures(result)["wfigs-perimeters"]
