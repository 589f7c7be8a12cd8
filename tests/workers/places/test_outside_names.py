"""GNIS and the geocoders. The GNIS rows and the replies written here are made up."""

import time
from dataclasses import replace

import pytest

from tests.shared import shared
from tests.standins.places import zipped
from tests.workers.places.conftest import give_up_on
from trailtext.errors import Ambiguous, NotFound, Pending, Unavailable
from trailtext.records.place import Hints
from trailtext_workers.feeds import gnis, lands, snapshots
from trailtext_workers.places import geocoder
from trailtext_workers.places.resolve import resolve

GNIS_TABLE = """\
\ufefffeature_id|feature_name|feature_class|state_name|county_name|prim_lat_dec|prim_long_dec
1|Mount "Daniel|Summit|Washington|King|47.5649|-121.1809
2|Azure Lake|Lake|Washington|Chelan|48.5060|-120.6690
3|Azure Lake|Lake|Washington|Skamania|46.0200|-121.8000
4|Azure Lake|Reservoir|Washington|Skamania|46.3000|-122.1000
5|Azure Lake|Lake|Maine|Oxford|44.5000|-70.8000
6|Mirror Lake|Lake|Washington|Kittitas|47.3440|-121.4400
7|Lostville (historical)|Populated Place|Washington|King|47.5|-121.9
8|Nowhere Peak|Summit|Washington|King|0.0|0.0
9|Cut short|Summit
"""


def geocoding(context, service):
    settings = context.settings.model_copy(update={"geocoder": service})
    return replace(context, runtime=replace(context.runtime, settings=settings), scope="sender")


def photon(name, lon, lat, key="natural"):
    tags = {"name": name, "osm_key": key, "osm_value": "peak"}
    return {"type": "Feature", "geometry": {"coordinates": [lon, lat]}, "properties": tags}


def test_gnis_is_fetched_on_the_first_unknown_name_and_knows_peaks_and_lakes(bare, mirror):
    mirror.serve(gnis.URL, zipped(GNIS_TABLE))
    with pytest.raises(Pending):
        resolve(bare, "mt daniel")
    give_up_on(bare, gnis.GNIS, *lands.FEEDS)
    assert resolve(bare, "mt daniel").place.lat == 47.5649

    with pytest.raises(Ambiguous) as question:
        resolve(bare, "azure lake")
    assert "Azure Lake, Chelan County, WA" in question.value.choices
    lats = {resolve(bare, choice).place.lat for choice in question.value.choices}
    assert lats == {48.506, 46.02, 46.3, 44.5}

    def near(place, text):
        return resolve(replace(bare, hints=Hints(locations=[place])), text).place.name

    assert near("Rainy Pass", "azure lake") == "Azure Lake, Chelan County, WA"
    assert near("Snoqualmie Pass", "Mirror Lake") == "Mirror Lake, WA"  # not the village in NH
    for text in ("Lostville", "Nowhere Peak", "Azure Lake, OR"):
        with pytest.raises(NotFound):
            resolve(bare, text)


@pytest.mark.parametrize(
    "body", [b"<html>", zipped("other|columns\n1|2\n")], ids=["page", "fields"]
)
def test_a_broken_gnis_file_is_a_failure_and_an_unknown_name_says_so(bare, mirror, body):
    mirror.serve(gnis.URL, body)
    with pytest.raises(Unavailable, match="GNIS sent"):
        snapshots.refresh(bare, gnis.GNIS)
    give_up_on(bare, *lands.FEEDS)
    with pytest.raises(NotFound, match="could not be checked"):
        resolve(bare, "mt daniel")


def test_the_geocoder_is_off_by_default_and_its_offers_are_checked(context, mirror):
    url = geocoder.URLS["photon"]
    offers = [
        photon("Tinkham Peak", 170.1, -43.7),
        photon("Tinkham Peak", -122.3, 47.6, "shop"),
        photon("Silver Peak", -121.0, 47.0),
        photon("Tinkham Peak", -121.4546, 47.3482),
    ]
    mirror.serve(url, {"features": offers})
    with pytest.raises(NotFound):
        resolve(context, "tinkham peak")
    assert mirror.count(url) == 0

    context = geocoding(context, "photon")
    place = resolve(context, "tinkham peak").place
    assert place.name == "Tinkham Peak, WA (47.3482, -121.4546)"
    assert resolve(context, place.name).place.bbox == place.bbox
    assert resolve(context, "Tinkham  Peak").place == place
    assert resolve(context, "Cascades").place.kind == "region"
    assert mirror.count(url) == 1
    assert len(context.runtime.redis.keys("scope:sender:geocoded:*")) == 1


def test_geocoder_requests_are_a_second_apart_and_a_failure_is_not_kept(context, mirror):
    url, context = geocoder.URLS["nominatim"], geocoding(context, "nominatim")
    hit = {
        "display_name": "Tinkham Peak, WA",
        "category": "natural",
        "lat": "47.3",
        "lon": "-121.4",
    }
    mirror.serve(url, [hit])
    mirror.fail(url, 429, times=1)
    started = time.monotonic()
    with pytest.raises(NotFound, match="geocoder could not be asked"):
        resolve(context, "tinkham peak")
    assert resolve(context, "tinkham peak").place.state == "WA"
    assert time.monotonic() - started > 1


@pytest.mark.parametrize(
    ("service", "recording", "text", "states"),
    [
        ("photon", "search_us_town", "Paris", ["TX"]),
        ("nominatim", "search_wrong_kind", "Italia", []),
        ("nominatim", "search_no_osm_id", "Italia", []),
    ],
)
def test_recorded_geocoder_replies(bare, mirror, service, recording, text, states):
    mirror.serve(geocoder.URLS[service], shared(f"samples/geo/{service}/{recording}.json"))
    assert [entry.state for entry in geocoder.search(geocoding(bare, service), text)] == states


def test_a_village_moves_from_its_zip_codes_centre_to_where_gnis_has_it(bare, mirror):
    header = "feature_name|feature_class|state_name|county_name|prim_lat_dec|prim_long_dec"
    mirror.serve(
        gnis.URL, zipped(f"{header}\nGilchrist|Populated Place|Oregon|Klamath|43.48|-121.69")
    )
    assert resolve(bare, "Gilchrist, OR").place.lat != 43.48
    give_up_on(bare, gnis.GNIS)
    place = resolve(bare, "Gilchrist, OR").place
    assert (place.name, place.lat, place.lon) == ("Gilchrist, OR", 43.48, -121.69)
