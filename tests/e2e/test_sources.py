"""Added sources on every path, and services that hang. Both need a stack with its own settings."""

import asyncio
import io
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import requests
from PIL import Image

from tests.e2e.test_mcp import connect, said
from tests.standins import hazards as h
from tests.standins.anthropic import Anthropic, call, say, use
from tests.standins.arcgis import perimeter
from tests.standins.mirror import Mirror
from tests.standins.plugins import AVALANCHE_URL, example_files, install, serve_zones, zone
from tests.standins.service import Service
from tests.standins.twilio import Twilio
from tests.standins.waiting import wait_for

PASS, CREEK = (-121.41, 47.43), "44.1000, -121.6000"
AT_PASS = "47.4300, -121.4100"
FEED = "plugin-avalanche"
WASHOUTS = """
[[source]]
name = "washouts"
title = "Washouts"
description = "Trail washouts near a location."
file = "washouts.csv"
credit = "Made-up Club"
coverage = ["OR"]
fields.name = "Where"
"""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("added")
    (folder / "sources.toml").write_text(WASHOUTS)
    (folder / "washouts.csv").write_text("Where,Lat,Lon\nMill Creek,44.103,-121.6\n")
    settings = {"sources_file": folder / "sources.toml", "feed_timeout_s": 120}
    with (
        pytest.MonkeyPatch.context() as patch,
        Mirror() as mirror,
        Anthropic() as anthropic,
        Twilio() as twilio,
    ):
        site = install(folder / "site", *example_files())
        patch.setenv("PYTHONPATH", str(site), prepend=os.pathsep)
        with Service(folder / "data", mirror, anthropic, twilio, settings=settings) as service:
            yield service


def answer(stack, sender, text):
    return stack.ask(sender, text)["replies"][0]["body"]


def test_a_washout_is_told_whoever_writes_the_reply(stack, anthropic, new_sender):
    told = "Washouts: Mill Creek, 0.2 mi N"
    assert told in answer(stack, new_sender(), f"fires near {CREEK}"), "with the model failing"
    anthropic.script(
        use(call("retrieve_wildfire_layer", location=CREEK)), say("No washouts near you.")
    )
    body = answer(stack, new_sender(), f"is the trail ok at {CREEK}")
    assert told in body and "No washouts" not in body


def test_a_plugin_is_in_answers_maps_mcp_and_watches(stack, mirror, twilio, new_sender, runtime):
    def rate(level):
        serve_zones(mirror, zone(*PASS, level))
        assert stack.admin.post(f"/admin/feeds/{FEED}/refresh").ok

    mirror.fail(AVALANCHE_URL, 503)
    body = answer(stack, new_sender(), f"avalanche danger at {AT_PASS}")
    assert "avalanche forecasts" in body and "No avalanche" not in body

    mirror.heal()
    rate(2)
    assert "valanche" not in answer(stack, new_sender(), f"fires near {AT_PASS}")
    asked = stack.ask(new_sender(), f"map of avy danger at {AT_PASS}")
    assert "moderate danger, MUAC" in asked["replies"][0]["body"]
    (url,) = (reply["mapUrl"] for reply in asked["replies"] if reply.get("mapUrl"))
    picture = Image.open(io.BytesIO(requests.get(url, timeout=30).content))
    red, green, blue = np.asarray(picture, dtype=int).T
    assert (np.minimum(red, green) - blue > 60).mean() > 0.02, "moderate is yellow"

    async def over_mcp():
        async with connect(stack) as client:
            await said(client, "retrieve_avalanche_layer", location=AT_PASS)
            return await said(client, "measure_proximity")

    assert asyncio.run(over_mcp())["nearest"][0]["status"] == "moderate danger"

    twilio.text(sender := new_sender(), f"watch {AT_PASS}")
    confirmed = len(twilio.wait_for(sender))
    rate(4)
    assert "high danger" in twilio.wait_for(sender, confirmed + 1)[confirmed].body
    assert twilio.wait_for(sender, confirmed + 2)[-1].media
    drawn = runtime.tables.layers.scan(scope=runtime.senders.scope(sender))
    assert "avalanche" in {layer.source for layer in drawn}
    assert "high danger" in answer(stack, new_sender(), f"fires near {AT_PASS}")


def test_a_fire_is_fetched_and_told_while_the_weather_and_the_heat_feed_hang(
    stack, mirror, twilio, new_sender
):
    windy = [new_sender() for _ in range(6)]
    for url in (f"{h.NWS_URL}/points", h.FIRMS_URL):
        mirror.fail(url, "stall")
    with ThreadPoolExecutor(len(h.HEAT_FEEDS)) as pool:
        try:
            heat = [pool.submit(stack.refresh, name) for name in h.HEAT_FEEDS]
            for number, asker in enumerate(windy):
                twilio.text(asker, f"wind at 45.{number}500, -118.5000")
            wait_for(lambda: mirror.count(f"{h.NWS_URL}/points") and mirror.count(h.FIRMS_URL))
            stack.serve_fires([perimeter("Alder", -119.6, 44.6)])
            assert "Alder Fire" in answer(stack, new_sender(), "fires near 44.6000, -119.6000")
            assert not any(map(twilio.sent, windy)) and not any(job.done() for job in heat)
        finally:
            mirror.heal()
    for asker in windy:
        twilio.wait_for(asker)
