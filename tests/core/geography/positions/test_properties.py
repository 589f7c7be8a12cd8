import random

import pygeodesy
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openlocationcode import openlocationcode as olc

from trailtext.channels.gsm import plain, segments
from trailtext.geography.positions import Found, find_position, find_positions, write_position
from trailtext.reading.inbound import read_text
from trailtext.records.place import Position

seeded = settings(derandomize=True, max_examples=40, deadline=None, database=None)
# A hair south of the equator, pygeodesy writes a northern band with a southern northing.
latitudes = st.floats(-79, -0.001) | st.floats(0, 83)
anywhere = st.tuples(latitudes, st.floats(-179.9, 179.9)).filter(
    lambda point: abs(point[0]) + abs(point[1]) > 0.01
)
western_states = st.tuples(st.floats(35, 48.9), st.floats(-120, -104))
sentences = st.sampled_from(["{}", "fires near {}?", "party of 3, {}, elev 4061", "estoy en {}."])


def lettered(form, layout):
    def write(lat, lon):
        return layout.format(
            lat=pygeodesy.toDMS(abs(lat), form, prec=-5 if form == "d" else -3),
            lon=pygeodesy.toDMS(abs(lon), form, prec=-5 if form == "d" else -3),
            ns="S" if lat < 0 else "N",
            ew="W" if lon < 0 else "E",
        )

    return write


def utm(lat, lon):
    grid = pygeodesy.toUtm8(lat, lon)
    return f"{grid.zone}{grid.band} {grid.easting:07.0f} {grid.northing:07.0f}"


NOTATIONS = {
    "written by us": lambda lat, lon: write_position(Position(lat=lat, lon=lon)),
    "degrees": lettered("d", "{lat} {ns}, {lon} {ew}"),
    "minutes": lettered("dm", "{ns} {lat} {ew} {lon}"),
    "seconds": lettered("dms", "{lat}{ns} {lon}{ew}"),
    "longitude first": lettered("dms", "{lon}{ew} {lat}{ns}"),
    "utm": utm,
    "mgrs": lambda lat, lon: pygeodesy.toUtm8(lat, lon).toMgrs().toStr(sep=" "),
    "plus code": lambda lat, lon: olc.encode(lat, lon, 11),
    "apple": "https://maps.apple.com/?ll={:.6f}%2C{:.6f}&q=Pin ".format,
    "google": "https://www.google.com/maps/place/x/@1.5,2.5,9z/data=!3d{:.6f}!4d{:.6f} ".format,
    "gaia": "https://www.gaiagps.com/map/?loc=14.0/{1:.5f}/{0:.5f} ".format,
    "geo": "geo:{:.5f},{:.5f};u=35 ".format,
}


@pytest.mark.parametrize("notation", NOTATIONS)
@seeded
@example((-34.0, -77.0), "{}")
@given(anywhere | western_states, sentences)
def test_a_position_round_trips_through_each_notation(notation, point, sentence):
    found = find_position(sentence.format(NOTATIONS[notation](*point)))
    assert (found.position.lat, found.position.lon) == pytest.approx(point, abs=2e-4)
    assert found.repair is None


@seeded
@given(western_states, st.booleans(), st.booleans(), st.sampled_from(".,"))
def test_a_pair_in_coverage_survives_a_swap_and_a_lost_minus(point, swap, unsigned, mark):
    numbers = [point[0], abs(point[1]) if unsigned else point[1]][:: -1 if swap else 1]
    found = find_position(" ".join(f"{number:.5f}".replace(".", mark) for number in numbers))
    assert (found.position.lat, found.position.lon) == pytest.approx(point, abs=1e-5)
    assert found.repair == ("swap" if swap else "sign" if unsigned else None)


PIECES = [
    *"0123456789.,-+°'\" \n:/()NSEWOdm*_[]\0\ud800İſ٣²🔥",
    *("47.4284", "-121.4137", "10T", "FT", "0619650", "5254000", "84VWCHHP+9G", "CHHP+9G", "lat"),
    *("lon", "geo:", "https://", "maps.google.com/?q=", "!3d", "!4d", "%", "BEGIN:VCARD", "NAD27"),
    *("inreachlink.com/x", "fms.ws/a/", "grid ", "60X", "help ", "not ", "Liked “", "999"),
]


def test_no_mixture_of_fragments_crashes_a_reader():
    rng = random.Random(7)
    for _ in range(1500):
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 14)))
        end = 0
        for reading in find_positions(text):
            assert end <= reading.span[0] < reading.span[1] <= len(text)
            end = reading.span[1]
        assert read_text(text).model_dump_json()
        assert segments(plain(text, satellite=True)[:160]) == 1


@pytest.mark.timeout(30)
@pytest.mark.parametrize(
    "piece", ["1", "1 ", "1.", " ", "a.", "n", "geo:1", "?lat=1.1", "not a ", "_", "*", "[", "“"]
)
def test_a_very_long_text_does_not_hang_a_reader(piece):
    text = "47.4284, -121.4137 https://maps.google.com/ " + piece * (10_000 // len(piece))
    assert isinstance(find_position(text), Found)
    assert read_text(text).typed == Position(lat=47.4284, lon=-121.4137)
    assert plain(text).startswith("47.4284, -121.4137")
