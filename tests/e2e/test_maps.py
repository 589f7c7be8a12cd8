"""The picture that a text gets agrees with its words."""

import re

import requests

from tests.standins.arcgis import perimeter
from tests.standins.hazards import EVACUATION_FEEDS, ca_zone, serve_evacuations, serve_shelters
from trailtext_cli.sample.officials import shelter
from trailtext_workers.feeds.shelters import SHELTERS

LON, LAT = -116.72, 33.75


def answer(stack, runtime, sender, text):
    """The words, the map's link, and all that the map names."""
    replies = stack.ask(sender, text)["replies"]
    (url,) = [reply["mapUrl"] for reply in replies if reply["mapUrl"]]
    drawn = runtime.tables.maps.require(url.rpartition("/")[2][:-4]).drawn
    names = {name for part in drawn.contents.values() for name in part}
    return " ".join(reply["body"] for reply in replies), url, names


def test_what_is_told_is_drawn_and_growth_is_animated(stack, mirror, runtime, sender):
    far = perimeter("Juniper", LON, LAT + 0.25, 9000, state="CA")
    for acres, hours in ((400, 54), (900, 30), (3000, 2)):
        near = perimeter("Manzanita", LON + 0.04, LAT, acres, state="CA", updated_h_ago=hours)
        stack.serve_fires([near, far])
    serve_evacuations(mirror, ca=[ca_zone(LON, LAT, miles=1)])
    serve_shelters(mirror, [shelter("Hemet High", LON - 0.2, LAT, state="CA")])
    stack.refresh(*EVACUATION_FEEDS, SHELTERS.name)

    words, _, names = answer(stack, runtime, sender, f"map of fires near {LAT}, {LON}")
    for hazard in ("Evacuation order", "Manzanita", "Juniper"):
        assert hazard.lower() in words.lower()
        assert hazard in names
    assert "shelter" in words and "Hemet High" in names
    # Typed coordinates may be anyone's, in a follow-up too.
    assert "Position given" in names & answer(stack, runtime, sender, "zoom in")[2]

    words, url, names = answer(stack, runtime, sender, "animate it")
    assert re.search(r"growth from (399|400) acres", words)
    assert any(name.startswith("New since") for name in names)
    gif = requests.get(url, timeout=30)
    assert (gif.headers["Content-Type"], gif.content[:6]) == ("image/gif", b"GIF89a")
    assert requests.head(url, timeout=30).headers["Content-Length"] == str(len(gif.content))
