"""Addresses and other long trails with no model. The hazards and addresses are made up."""

from tests.standins.arcgis import perimeter
from tests.standins.hazards import ca_zone, serve_evacuations, serve_shelters
from tests.standins.places import recorded_at_markers, serve_addresses, serve_markers
from tests.standins.waiting import wait_for
from trailtext_cli.sample.officials import shelter


def reply(stack, sender, text):
    return stack.ask(sender, text)["replies"][0]["body"]


def holding(runtime, word):
    """The keys in Redis whose values hold this word."""
    redis = runtime.redis
    read = {"string": redis.get, "hash": redis.hgetall, "stream": redis.xrange}
    read |= {"list": lambda key: redis.lrange(key, 0, -1), "set": redis.smembers}
    return [key for key in redis.keys("*") if word in str(read.get(redis.type(key), str)(key))]


def test_an_address_gets_its_zone_or_its_town_and_is_erased_with_its_sender(stack, runtime, sender):
    serve_evacuations(stack.mirror, ca=[ca_zone(-118.14, 34.19, miles=1)])
    serve_shelters(stack.mirror, [shelter("Made-up Hall", -118.14, 34.14)])
    stack.refresh("evacuations-ca", "fema-shelters")
    known = {"412 E MARIPOSA ST, ALTADENA, CA, 91001": (-118.141, 34.192)}
    serve_addresses(stack.mirror, known | {"90 ELM ST, ALTADENA, CA, 91001": (-118.14, 34.172)})

    inside = reply(stack, sender, "is 412 E Mariposa St Altadena in the zone")
    assert inside.startswith("EVACUATION ORDER for 412 E Mariposa St, Altadena, CA 91001")
    assert "Made-up Hall" in inside
    outside = reply(stack, sender, "is 90 elm st under evacuation, altadena")
    assert "close to" in outside
    assert "No evacuation" not in outside
    assert "this is for the town center" in reply(stack, sender, "evac at 55 Oak Ln Altadena?")

    assert holding(runtime, "Mariposa")
    assert "erased" in reply(stack, sender, "FORGET")
    wait_for(lambda: not holding(runtime, "Mariposa"))


def test_the_at_has_miles_a_direction_and_watches(stack, twilio, sender):
    markers = recorded_at_markers()
    serve_markers(stack.mirror, "at", markers)
    stack.accept("at")
    lon, lat = next(marker[1:] for marker in markers if marker[0] == 1012)
    stack.serve_fires([perimeter("Alder", lon, lat, 40)])

    answer = stack.ask(sender, "AT nobo mile 1000")
    assert "Alder Fire" in answer["replies"][0]["body"]
    assert "12 mi ahead" in answer["replies"][0]["body"]
    twilio.text(sender, "watch AT mile 1000-1030")
    assert "AT mile 1000-1030" in twilio.wait_for(sender)[0].body
    lon, lat = next(marker[1:] for marker in markers if marker[0] == 1025)
    stack.serve_fires([perimeter("Birch", lon, lat, 40)])
    assert "Birch Fire is ON the AT at mile 1024-1026" in twilio.wait_for(sender, 2)[1].body
    assert "AT mile 1000-1030" in reply(stack, sender, "watch the next 30 miles")
