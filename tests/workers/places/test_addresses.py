"""Street addresses. One reply is recorded, and the rest are made up."""

from dataclasses import replace

import pytest

from tests.shared import shared
from tests.standins.places import serve_addresses
from tests.workers.places.scene import found_in, summary
from trailtext.reading.location import read_location
from trailtext_workers.feeds import census
from trailtext_workers.places.resolve import resolve

MARIPOSA = "412 E Mariposa St, Altadena, CA 91001"
KNOWN = {
    "412 E MARIPOSA ST, ALTADENA, CA, 91001": (-118.141, 34.192),
    "77 N LAKE AVE, PASADENA, CA, 91101": (-118.132, 34.147),
    "77 S LAKE AVE, PASADENA, CA, 91101": (-118.132, 34.141),
    "900 MAIN ST, ALTADENA, NY, 12345": (-74.0, 42.0),
}
STREETS = {
    "is 412 E Mariposa St Altadena in the zone": "412 E Mariposa St",
    "i live at 1820 n. las flores dr. apt 4b, altadena": "1820 n. las flores dr. apt 4b",
    "my mom is at 15 5th avenue": "15 5th avenue",
    "vivo en 2200 calle del sol, santa fe": "2200 calle del sol",
    "22 camino real, glendora": "22 camino real",
    "412 e mariposa altadena": "412 e mariposa",
    "18005 hwy 20 winthrop": "18005 hwy 20",
    "41000 Valley of the Falls Dr Forest Falls": "41000 Valley of the Falls Dr",
    "mile 1530 forest road closed?": None,
    "nobo 1200 dirt road": None,
    "fire 10 miles down the road": None,
    "2 trees blocking road": None,
    "im at 1195 on the road": None,
    "at 2400 n bound": None,
}


@pytest.fixture
def asking(context, mirror):
    serve_addresses(mirror, KNOWN)
    return replace(context, scope="sender")


def test_a_number_and_a_street_are_an_address_and_a_mile_is_not():
    def street(text):
        return next((text[slice(*span)] for span in read_location(text).addresses), None)

    assert {text: street(text) for text in STREETS} == STREETS


def test_x_is_longitude_and_the_address_is_repeated_as_matched(context, mirror):
    mirror.serve(census.URL, shared("samples/wider/census/locations_address_2017-10-31.json"))
    place = resolve(context, "1600 Pennsylvania Avenue NW, Washington, DC 20500").place
    assert place.name == "1600 Pennsylvania Ave NW, Washington, DC 20502"
    assert (place.lat, place.lon, place.address) == (38.898754, -77.03535, "matched")


def test_only_the_street_and_town_are_sent_once_and_kept_with_the_sender(asking, mirror):
    text = "my mom Rosa cant walk. is 412 E Mariposa St Altadena in the zone"
    assert summary(asking, text) == summary(asking, text) == MARIPOSA
    [request] = [each for each in mirror.requests if "address" in each.query]
    assert request.query["address"] == "412 E Mariposa St, Altadena, CA"
    redis = asking.runtime.redis
    holders = [
        k for k in redis.keys("*") if redis.type(k) == "string" and "Mariposa" in redis.get(k)
    ]
    assert holders
    assert all(key.startswith("scope:sender:") for key in holders)


def test_an_address_that_cannot_be_looked_up_is_its_town_and_marked_so(asking, mirror):
    def read(context, text):
        [named] = found_in(context, text).places
        return named.place.name, named.place.address

    town = "Altadena, CA", "town"
    assert read(asking, "55 Nowhere Ln, Altadena") == town
    assert read(asking, "900 Main St Altadena") == town  # matched in another state
    assert read(asking, f"412 {'Abcdefghijklmnopqrstuvwx ' * 4}St Altadena") == town
    assert read(asking, "412 Patricia St, Jasper, AB") == ("Jasper, AB", "town")
    for text in ("412 mariposa altadena", "calle mariposa 412 altadena", "on lake ave in altadena"):
        assert read(asking, text) == town
    assert read(asking, "is the main road open in altadena") == ("Altadena, CA", None)
    assert mirror.count(census.URL) == 2
    settings = asking.settings.model_copy(update={"address_lookup": False})
    off = replace(asking, runtime=replace(asking.runtime, settings=settings))
    assert read(off, "412 E Mariposa St Altadena") == town
    assert mirror.count(census.URL) == 2
    for reply in (b"<html>", {"result": {"addressMatches": [{"matchedAddress": "X"}]}}):
        mirror.serve(census.URL, reply)
        assert read(asking, "412 E Mariposa St Altadena") == town
    mirror.fail(census.URL, 503)
    assert read(asking, "412 E Mariposa St Altadena") == town


def test_a_vague_address_is_asked_about_unless_the_conversation_gives_its_town(asking):
    [question] = found_in(asking, "77 lake ave pasadena ca").unsettled
    assert question.choices == [f"77 {side} Lake Ave, Pasadena, CA 91101" for side in "NS"]
    south = question.choices[1]
    assert summary(asking, "77 lake ave pasadena ca", choice=south) == south
    assert summary(asking, south) == south
    assert summary(asking, "what about 412 E Mariposa St") == "not_found"
    altadena = resolve(asking, "Altadena").place
    assert summary(asking, "what about 412 E Mariposa St", place=altadena) == MARIPOSA
    assert summary(asking, "412 E Mariposa St, Xyzzyville", place=altadena).startswith("not_found")
