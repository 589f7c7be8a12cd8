"""A text in, an answer and a map out, on the real stack."""

import io
import json
import math
import random
import re
import uuid

import geopandas as gpd
import numpy as np
import pytest
import requests
from PIL import Image

from tests.standins.anthropic import call, reply, use
from tests.standins.arcgis import INCIDENTS_URL, PERIMETERS_URL, incident, perimeter, recorded_fires
from tests.standins.waiting import wait_for
from trailtext_cli.stack.home import FLOWER_PASSWORD

PIONEER_DAY = "perimeters_current_2024-06-26_west.geojson"


@pytest.fixture
def scope():
    return uuid.uuid4().hex


def pixel(drawn, lon, lat):
    def world(lon, lat):
        side = 256 * 2 ** drawn["zoom"]
        y = math.asinh(math.tan(math.radians(lat)))
        return np.array([(lon + 180) / 360, (1 - y / math.pi) / 2]) * side

    return tuple(map(int, world(lon, lat) - world(**drawn["center"]) + 512))


def redness(picture, x, y):
    red, green, blue = np.asarray(picture, float)[y - 1 : y + 2, x - 1 : x + 2].mean((0, 1))
    return red - (green + blue) / 2


def test_the_pioneer_fire_is_named_stored_whole_and_drawn_in_its_place(
    stack, admin, anthropic, twilio, sender, runtime
):
    stack.serve_fires(recorded_fires(PIONEER_DAY))
    stack.serve_pct(recorded=True)

    section = "PCT WA Section K"
    anthropic.script(
        use(
            call("retrieve_wildfire_layer", location=section),
            call("retrieve_trail_layer", trailName=section),
            call("generate_map"),
            reply(),
        )
    )
    assert twilio.text(sender, "show me wildfires near the PCT in section K, WA").status == 200
    words, picture = twilio.wait_for(sender, 2)
    assert "Pioneer Fire is" in words.body
    assert (words.media, len(anthropic.requests)) == ([], 1)
    assert "coordinates" not in json.dumps([r["messages"] for r in anthropic.requests])

    scope = runtime.senders.scope(sender)
    (layer,) = admin.get("/admin/layers", params={"scope": scope, "source": "wildfires"}).json()[
        "items"
    ]
    fires = gpd.read_parquet(io.BytesIO(runtime.blobs.get(layer["blob"])))
    pioneer = fires[fires["name"] == "Pioneer"]
    assert pioneer.to_crs(5070).area.sum() / 4046.856 == pytest.approx(4634, abs=5)

    jpeg = picture.media[0].body
    assert len(jpeg) < 300_000
    drawn = admin.get("/admin/maps", params={"scope": scope}).json()["items"][0]["drawn"]
    heart = pioneer.geometry.maximum_inscribed_circle().iloc[0].coords[0]
    x, y = pixel(drawn, *heart)
    image = Image.open(io.BytesIO(jpeg))
    assert redness(image, x, y) > 40 > redness(image, x + 60, y - 60)
    assert len(twilio.sent(sender)) == 2


def test_a_fire_look_up_needs_no_model(stack, twilio, sender):
    stack.serve_fires([perimeter("Alder", -121.25, 47.55, 1240)])
    twilio.text(sender, "show me wildfires near the PCT")
    words, picture = twilio.wait_for(sender, 2)
    assert "Alder" in words.body
    assert picture.media[0].content_type == "image/jpeg"


@pytest.mark.parametrize("count", [12, 847, 8470])
def test_the_three_calls_cost_the_same_whatever_the_data(stack, scope, count):
    rng = random.Random(count)
    spots = [(f"F{n}", rng.uniform(-121.7, -121), rng.uniform(46, 48.3)) for n in range(count)]
    stack.serve_fires([perimeter(*spot, 50) for spot in spots[:12]], [incident(*s) for s in spots])
    fires = stack.tool("retrieve_wildfire_layer", scope, location="Cascades")
    trail = stack.tool("retrieve_trail_layer", scope, trailName="PCT Section J")
    drawn = stack.tool("generate_map", scope)
    assert (fires["status"], fires["layerId"], fires["featureCount"]) == (
        "queued",
        "wildfires-0",
        count,
    )
    assert (trail["status"], trail["layerId"], trail["featureCount"]) == ("queued", "trail-1", 1)
    assert "WA" in trail["place"]
    assert requests.get(drawn["mapUrl"]).content[:3] == b"\xff\xd8\xff"
    assert sum(len(json.dumps(result)) for result in (fires, trail, drawn)) <= 600


def test_section_j_alone_is_ambiguous(stack, scope):
    result = stack.tool("retrieve_trail_layer", scope, trailName="PCT Section J")
    assert (result["status"], len(result["choices"])) == ("ambiguous", 2)
    assert "featureCount" not in result


def forget_snapshots(stack, runtime, *feeds):
    stack.refresh(*feeds)
    for name in feeds:
        runtime.tables.feeds.set(name, blob=None, fetched_at=None, origin=None)


def test_layers_stack_in_call_order_when_jobs_finish_out_of_order(
    stack, anthropic, mirror, sender, runtime
):
    forget_snapshots(stack, runtime, "wfigs-perimeters")
    mirror.fail(PERIMETERS_URL, "stall", seconds=1, times=1)
    anthropic.script(
        use(
            call("retrieve_wildfire_layer", location="Cascades"),
            call("retrieve_trail_layer", trailName="PCT Section J"),
            call("retrieve_satellite_base"),
            call("generate_map"),
        )
    )
    fires, trail, _, drawn = stack.ask(sender, "map of section j in the cascades")["calls"][:4]
    first, second = runtime.tables.jobs.many([fires["jobId"], trail["jobId"]])
    assert second.finished_at < first.finished_at
    assert drawn["result"]["layers"] == ["wildfires-0", "trail-1", "satellite-2"]


def test_an_outage_with_nothing_cached_is_never_zero_fires(stack, mirror, twilio, sender, runtime):
    for url in (PERIMETERS_URL, INCIDENTS_URL):
        mirror.fail(url, "quota")
    forget_snapshots(stack, runtime, "wfigs-perimeters", "wfigs-incidents")
    scope = uuid.uuid4().hex
    receipt = stack.tool("retrieve_wildfire_layer", scope, location="Stehekin")
    assert receipt["status"] == "unavailable"
    assert "featureCount" not in receipt
    assert stack.tool("measure_proximity", scope)["status"] == "unavailable"
    token = stack.tool("generate_map", scope)["mapUrl"][-20:-4]
    assert "could not check" in " ".join(runtime.tables.maps.require(token).drawn.notes).lower()

    twilio.text(sender, "fires near stehekin")
    body = twilio.wait_for(sender)[0].body.lower()
    assert "not an all-clear" in body
    assert "no fires" not in body


def test_a_map_drains_the_stack_and_follow_ups_reuse_its_layers(stack, scope, runtime):
    stack.serve_fires([perimeter("Alder", -120.6, 48.25)])
    assert "retrieve" in stack.tool("generate_map", scope)["note"]
    stack.tool("retrieve_wildfire_layer", scope, location="Stehekin", radiusMiles="25")
    first = stack.tool("generate_map", scope)
    assert runtime.stacks.layers(f"admin-{scope}") == []
    again, closer = stack.tool("generate_map", scope), stack.tool("generate_map", scope, zoom="in")
    assert again["mapUrl"] != first["mapUrl"]
    assert requests.get(again["mapUrl"]).content == requests.get(first["mapUrl"]).content
    assert (closer["layers"], closer["zoom"]) == (["wildfires-0"], first["zoom"] + 1)
    assert stack.tool("measure_proximity", scope)["nearest"][0]["name"] == "Alder"


def test_no_id_reaches_another_scopes_layer(stack, scope):
    stack.tool("retrieve_wildfire_layer", scope, location="Stehekin")
    for name in ("wildfires-0", f"../admin-{scope}/wildfires-0", f"admin-{scope}/wildfires-0"):
        other = uuid.uuid4().hex
        assert stack.tool("generate_map", other, layerIds=[name])["status"] == "error"
        assert stack.tool("nearest_towns", other, location=name)["status"] == "not_found"


def test_flower_shows_a_layers_task_behind_its_password(stack, admin, scope):
    stack.tool("retrieve_wildfire_layer", scope, location="47.4284, -121.4137")
    (layer,) = admin.get("/admin/layers", params={"scope": f"admin-{scope}"}).json()["items"]
    url = f"{stack.flower_url}/api/task/info/{layer['taskId']}"
    assert requests.get(url).status_code == 401
    auth = ("admin", stack.env[FLOWER_PASSWORD])
    wait_for(lambda: "SUCCESS" in requests.get(url, auth=auth).text)
    shown = requests.get(url, auth=auth)
    assert shown.json()["name"] == "retrieve_wildfire_layer"
    assert re.fullmatch(r"{'status': 'done', 'rows': 0, 'bytes': \d{4,}}", shown.json()["result"])
    assert "47.4284" not in shown.text


def test_a_place_is_checked_in_the_job_that_measures_it(stack, sender, runtime):
    stack.serve_fires([perimeter("Alder", -121.3, 47.5)])
    for _ in range(2):  # the first may wait for a feed's first snapshot
        turn_id = stack.ask(sender, "fires near 47.4284, -121.4137")["turnId"]
    calls = {each.name: each for each in runtime.tables.turns.require(turn_id).calls}
    assert calls["check_place"].finding.checks["heat"].outcome == "none"
    tools = {job.tool for job in runtime.tables.jobs.scan(turn_id=turn_id)}
    assert "measure_proximity" in tools and "check_place" not in tools
