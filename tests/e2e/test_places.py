"""Addresses and other long trails with no model. The hazards and addresses are made up."""

from tests.standins.arcgis import perimeter
from tests.standins.hazards import ca_zone, serve_evacuations
from tests.standins.places import recorded_at_markers, serve_addresses, serve_markers


def reply(stack, sender, text):
    return stack.ask(sender, text)["replies"][0]["body"]


def test_an_address_is_inside_a_zone_too_close_to_call_or_answered_for_its_town(stack, sender):
    serve_evacuations(stack.mirror, ca=[ca_zone(-118.14, 34.19, miles=1)])
    stack.refresh("evacuations-ca")
    known = {"412 E MARIPOSA ST, ALTADENA, CA, 91001": (-118.141, 34.192)}
    serve_addresses(stack.mirror, known | {"90 ELM ST, ALTADENA, CA, 91001": (-118.14, 34.172)})

    inside = reply(stack, sender, "is 412 E Mariposa St Altadena in the zone")
    assert inside.startswith("EVACUATION ORDER for 412 E Mariposa St, Altadena, CA 91001")
    outside = reply(stack, sender, "is 90 elm st under evacuation, altadena")
    assert "close to" in outside
    assert "No evacuation" not in outside
    assert "couldn't look up that address" in reply(stack, sender, "evac at 55 Oak Ln Altadena?")


def test_the_at_has_miles_a_direction_and_watches(stack, sender):
    markers = recorded_at_markers()
    serve_markers(stack.mirror, "at", markers)
    stack.admin.post("/admin/feeds/at/refresh").raise_for_status()
    lon, lat = next(marker[1:] for marker in markers if marker[0] == 1012)
    stack.serve_fires([perimeter("Alder", lon, lat, 40)])

    answer = stack.ask(sender, "AT nobo mile 1000")
    assert "Alder Fire" in answer["replies"][0]["body"]
    assert "12 mi ahead" in answer["replies"][0]["body"]
    watch = reply(stack, sender, "watch the next 30 miles")
    assert "AT mile 1000-1030" in watch
