"""Made-up spellings, model-written and model-labelled, as are those in locations.jsonl."""

import json
from pathlib import Path

import pytest

from trailtext.geography.positions import Found, Unclear, find_position
from trailtext.reading.inbound import read_text

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("locations.jsonl").read_text("utf-8").splitlines()
]
SNOQUALMIE = (47.4284, -121.4137)


def point(found):
    assert isinstance(found, Found)
    return pytest.approx((found.position.lat, found.position.lon), abs=2e-4)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_each_example_case_is_read_as_labelled(case):
    inbound = read_text(case["text"])
    if "expect" in case:
        assert inbound.position is None
        assert bool(inbound.unclear) == (case["expect"] == "ask")
    else:
        assert inbound.position.lat == pytest.approx(case["lat"], abs=1e-5)
        assert inbound.position.lon == pytest.approx(case["lon"], abs=1e-5)


@pytest.mark.parametrize(
    "text",
    [
        "(47.4284,-121.4137)",
        "[47.4284; -121.4137]",
        "47.4284/-121.4137",
        "47.4284-121.4137",
        "47.4284, - 121.4137",
        "47.4284 –121.4137",
        "+47.4284 -121.4137",
        "47.4284 and -121.4137",
        "47.4284 minus 121.4137",
        "47.4284°, -121.4137°",
        "４７．４２８４，－１２１．４１３７",
        "@47.4284,-121.4137",
        "at47.4284,-121.4137",
        "im here.47.4284,-121.4137",
        "what's 47.4284, -121.4137 like",
        "5 mi S 47.4284, -121.4137",
        "47.4284, -121.4137 n of the pass",
        "47.4284, -121.4137 e side",
        "47.4284, -121.4137 5 miles to go",
        "mile 2393 47.4284 -121.4137",
        "mile 12 47.4284N 121.4137W",
        "3,47.4284,-121.4137,3022",
        "8/14 10:30 47.4284 -121.4137",
        "47.4284N,121.4137W",
        "47.4284N121.4137W",
        "N47.4284W121.4137",
        "47.4284N-121.4137W",
        "47.4284 N, -121.4137 W",
        "47.4284, 121.4137W",
        "N47.4284 121.4137W",
        "121.4137W 47.4284N",
        "W 121.4137, N 47.4284",
        "47.4284 degrees north, 121.4137 degrees west",
        "47,4284 norte 121,4137 oeste",
        "47,4284 -121,4137",
        "47,4284;-121,4137",
        "47,4284,-121,4137",
        "latitude 47.4284 longitude -121.4137",
        "latitud: 47,4284 longitud: -121,4137",
        "lat=47.4284&lng=-121.4137",
        '{"lat": 47.4284, "lon": -121.4137}',
        "lat/long: 47.4284, -121.4137",
        "47.4284 lat, -121.4137 long",
        "my lat is 47.4284 and my long is -121.4137",
        "Lat 47.4284 N Lon 121.4137 W",
        "47°25'42.2\"N, 121°24'49.3\"W",
        "47º 25′ 42.2″ N 121º 24′ 49.3″ O",
        "47°25'42.2''N 121°24'49.3''W",
        "47*25'42\" -121*24'49\"",
        "47°25'42,2\"N 121°24'49,3\"W",
        "N47 25 42 W121 24 49",
        "47 25 42, -121 24 49",
        "47 deg 25 min 42 sec N 121 deg 24 min 49 sec W",
        "47d25m42sN 121d24m49sW",
        "47-25-42N 121-24-49W",
        "47.25.42N 121.24.49W",
        "472542N 1212449W",
        "4725.704,N,12124.822,W",
        "N47°25.704 W121°24.822",
        "47 25,704 N 121 24,822 W",
        "47°25.704' -121°24.822'",
        "10T 619631 5253992",
        "10 T 619631E 5253992N",
        "10T E 619631 N 5253992",
        "zone 10 619631, 5253992",
        "10 north 619631.2 5253992.4",
        "619631mE 5253992mN zone 10",
        "0619631 5253992 10T",
        "10T FT 19631 53992",
        "10tft1963153992",
        "MGRS: 10 T FT 1963 5399",
        "84VWCHHP+9G",
        "chhp+9g snoqualmie pass wa",
        "CHHP+9G North Bend, Washington, USA",
        "https://plus.codes/84VWCHHP+9G",
        "maps.google.com/?q=47.4284,-121.4137.",
        "https://maps.google.com/?q=47.4284, -121.4137",
        "https://maps.google.com/maps?q=loc:47.4284,-121.4137&ll=47.5,-121.5",
        "https://www.google.com/maps/search/47.4284,+-121.4137?entry=tts",
        "https://www.google.com/maps/place/47%C2%B025'42.2%22N+121%C2%B024'49.3%22W/@47.5,-121.5,9z",
        "https://www.google.com/maps/dir/?api=1&destination=47.4284%2C-121.4137",
        "https://maps.apple.com/?sll=47.5,-121.5&ll=47.4284,-121.4137",
        "https://www.openstreetmap.org/#map=15/47.4284/-121.4137",
        "https://www.openstreetmap.org/?mlat=47.4284&mlon=-121.4137#map=9/47.5/-121.5",
        "https://www.bing.com/maps?cp=47.4284~-121.4137&lvl=11",
        "https://forecast.weather.gov/MapClick.php?lon=-121.4137&lat=47.4284",
        "geo:47.4284,-121.4137,920?z=12",
        "BEGIN:VCARD\nFN:Camp\nGEO:47.4284;-121.4137\nEND:VCARD",
        "https://maps.app.goo.gl/abc or 47.4284, -121.4137",
    ],
)
def test_a_spelling_is_read_without_repair(text):
    found = find_position(text)
    assert point(found) == SNOQUALMIE
    assert found.repair is None


@pytest.mark.parametrize(
    ("text", "expected", "repair"),
    [
        ("47.4284 121.4137", SNOQUALMIE, "sign"),
        ("lat 47.4284 lon 121.4137", SNOQUALMIE, "sign"),
        ("47 25.704 121 24.822", SNOQUALMIE, "sign"),
        ("47°25'42\" 121°24'49\"", SNOQUALMIE, "sign"),
        ("fires near 47.43, 121.41", (47.43, -121.41), "sign"),
        ("49.0631, 120.7861", (49.0631, -120.7861), "sign"),
        ("14.2756, -170.7020", (-14.2756, -170.702), "sign"),
        ("-121.4137, 47.4284", SNOQUALMIE, "swap"),
        ("121.4137, 47.4284", SNOQUALMIE, "swap"),
        ("lat -121.4137 lon 47.4284", SNOQUALMIE, "swap"),
        ("-68.9213, 45.9044", (45.9044, -68.9213), "swap"),
        ("52.8400, 173.1800", (52.84, 173.18), None),
        ("13.4443, 144.7937", (13.4443, 144.7937), None),
        ("18.2950, -65.7900", (18.295, -65.79), None),
        ("47.4284N 121.4137E", (47.4284, 121.4137), None),
        ("27.9881, 86.9250", (27.9881, 86.925), None),
        ("31.2304, 121.4737", (31.2304, 121.4737), None),
        ("51.5074, -0.1278", (51.5074, -0.1278), None),
        ("33°52'08\"S 151°12'33\"E", (-33.8689, 151.2092), None),
        ("33°52'08s 151°12'33e", (-33.8689, 151.2092), None),
        ("56H 334369 6250948", (-33.8688, 151.2093), None),
        ("56S 334369 6250948", (-33.8688, 151.2093), None),
        ("https://maps.google.com/?q=39.9042,116.4074", (39.9042, 116.4074), None),
    ],
)
def test_a_pair_is_repaired_only_into_coverage(text, expected, repair):
    found = find_position(text)
    assert point(found) == expected
    assert found.repair == repair


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("im at 47.4284,", "incomplete"),
        ("47.4284, -121", "incomplete"),
        ("47.4284, -12", "incomplete"),
        ("-121.4137", "incomplete"),
        ("47N 121W", "incomplete"),
        ("lat 47.43", "incomplete"),
        ("N 47°25.704'", "incomplete"),
        ("10T 0619650", "incomplete"),
        ("10T 0619650 52540", "incomplete"),
        ("10T FT 1965 540", "incomplete"),
        ("grid FT 1965 5400", "incomplete"),
        ("CHHP+9G", "incomplete"),
        ("CHHP+9G Springfield", "incomplete"),
        ("97.4284, -121.4137", "impossible"),
        ("47.4284, -221.4137", "impossible"),
        ("47.4284N 121.4137N", "impossible"),
        ("47 68.200N 121 24.822W", "impossible"),
        ("47°25'72\"N 121°24'49\"W", "impossible"),
        ("0.00000, 0.00000", "impossible"),
        ("10R 0619650 5254000", "impossible"),
        ("https://maps.google.com/?q=147.4,-121.4", "impossible"),
        ("https://goo.gl/maps/abc123", "link"),
        ("https://www.gaiagps.com/public/abc", "link"),
        ("///made.up.words", "link"),
    ],
)
def test_an_attempt_that_settles_nothing_is_asked_again(text, reason):
    assert find_position(text) == Unclear(reason)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "miles 42.5 - 109.5",
        "mile 45.25, 120.75",
        "42.50-109.50",
        "between 35.5 and 110.5",
        "did 22.5, 18.3 and 25.1 the last three days",
        "40.5 to 120.5 km",
        "45.5 120.5 miles",
        "12 pct 1500 1700",
        "15 mph 1030",
        "10 day 2400",
        "pct 1500-1700",
        "$45.50 -121.75",
        "it cost 45.50, 121.75",
        "146.520, 446.000",
        "radio 155.160 47.420",
        "try 462.5625 or 151.6250 MHz",
        "162.4000, 162.5500",
        "temps 45, -10",
        "lows of 35.5, -2.5",
        "aqi 45 120",
        "12,500, 13,200 ft",
        "45,000 120,000 acres",
        "(202) 555-0147",
        "+1 202 555 0147",
        "202.555.0147",
        "2025550147 2025550148",
        "10:30 - 11:45",
        "10:30:15, 11:45:20",
        "12/25/2026 8.30",
        "25.12.2026 - 27.12.2026",
        "2026-08-14 13:42:00",
        "192.168.1.100",
        "version 18.2.1",
        "98068-1234",
        "2425+25",
        "take 97 N 20 W",
        "hwy 35 N 90 W",
        "go 3.5 N 2.5 W then camp",
        "its 95° and 12% humidity",
        "45° 80° tomorrow",
        "5'10\" 165",
        "https://example.org/news/47.4284,-121.4137",
        "BEGIN:VCARD\nFN:Pat\nTEL:202.555.0147\nEND:VCARD",
    ],
)
def test_other_numbers_never_become_coordinates(text):
    assert find_position(text) is None


def test_the_span_covers_the_position_and_nothing_else():
    text = "smoke at N 47°25.704’ W 121°24.822’ now?"
    assert text[slice(*find_position(text).span)] == "N 47°25.704’ W 121°24.822’"


@pytest.mark.parametrize(("numbers", "is_read"), [(90, True), (100, False)])
def test_only_the_first_hundred_numbers_are_tried_as_degrees(numbers, is_read):
    assert bool(find_position("7 ft. " * numbers + "47.4284, -121.4137")) == is_read
