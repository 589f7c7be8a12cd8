"""Sources from the operator's TOML file. Replies are made up, except the recorded earthquakes."""

import re
from datetime import UTC, datetime
from pathlib import Path

import orjson
import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, feature
from trailtext.errors import Misconfigured, NotCovered, Unavailable
from trailtext.settings import Settings
from trailtext.sources.registry import sources
from trailtext_api.tools.catalogue import definition
from trailtext_cli.sample.server import Response
from trailtext_workers.feeds.added.registry import added_feeds

MANUAL = Path(__file__).parents[3] / "docs" / "sources.md"
LAYER_URL = "https://gis.example.org/arcgis/rest/services/Slides/FeatureServer/2"
SLIDES = f"""
[[source]]
name = "slides"
title = "Landslides"
description = "Landslides near a location."
url = "{LAYER_URL}"
credit = "Made-up Survey"
coverage = ["or"]

[source.fields]
name = "Label"
"""
CIRCLE = '[[source.style]]\nid = "a"\ntype = "circle"\n'
HERE = "44.1, -121.6"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "sources.toml"


def slide(**fields):
    return feature("Point", [-121.6, 44.1], {"Label": "Slide"} | fields)


@pytest.mark.parametrize("name", ["shelter", "shelters", "message", "messages"])
def test_a_name_that_was_free_in_the_first_release_still_is(file, name):
    file.write_text(SLIDES.replace('"slides"', f'"{name}"'))
    assert sources(Settings(sources_file=file))[f"retrieve_{name}_layer"].credit == "Made-up Survey"


def test_the_manuals_earthquakes_become_a_tool_over_the_recorded_feed(desk, mirror, file):
    file.write_text(re.search(r"```toml\n(.*?)```", MANUAL.read_text(), re.S)[1])
    desk.configure(sources_file=file)
    mirror.serve(
        "https://earthquake.usgs.gov", shared("samples/fire/usgs/all_day_2018-06-24.geojson")
    )
    told = definition(sources(desk.context.settings)["retrieve_earthquakes_layer"])
    assert "earthquakes" in told["description"]
    assert told["input_schema"]["required"] == ["location"]

    layer, rows = desk.retrieve("retrieve_earthquakes_layer", location="33.555, -116.674")
    quake = rows.set_index("id").loc["ci37268314"]
    assert (quake["name"], quake["mag"]) == ("M 0.2 - 11km WSW of Anza, CA", 0.2)
    assert quake["observed_at"] == datetime.fromtimestamp(1529819822.56, UTC)
    assert quake["distance_miles"] == pytest.approx(11 / 1.609, abs=0.5)
    assert (layer.credit, layer.feature_count) == ("USGS", len(rows))
    assert not rows.has_z.any()


def test_an_arcgis_layer_is_paged_filtered_and_limited_to_its_coverage(desk, mirror, file):
    pasted = SLIDES.replace(LAYER_URL, f"{LAYER_URL}/query?where=Open%3D1&f=html")
    file.write_text("\ufeff" + pasted + 'ends = "Until"')
    desk.configure(sources_file=file)
    rows = [slide(Open=n % 2, Until=None) for n in range(10)]
    rows.append(slide(Open=1, Until=h.ago(1).isoformat()))
    mirror.serve(LAYER_URL, ArcGISLayer(rows, page_size=2, id_field="FID"))
    assert desk.retrieve("retrieve_slides_layer", location=HERE)[0].feature_count == 5
    with pytest.raises(NotCovered, match="only OR"):
        desk.retrieve("retrieve_slides_layer", location="47.43, -121.41")


@pytest.mark.parametrize("given", [1786000000, 1786000000000, "2026-08-06T00:06:40-07:00"])
def test_times_are_read_in_each_common_form(desk, mirror, file, given):
    file.write_text(SLIDES + 'time = "Seen"')
    desk.configure(sources_file=file)
    mirror.serve(LAYER_URL, ArcGISLayer([slide(Seen=given), slide(Seen=None)]))
    layer, _ = desk.retrieve("retrieve_slides_layer", location=HERE)
    assert (layer.feature_count, layer.observed_at.timestamp()) == (2, 1786000000)


def test_a_field_that_is_absent_is_named(desk, mirror, file):
    file.write_text(SLIDES + 'time = "Seen"')
    desk.configure(sources_file=file)
    mirror.serve(LAYER_URL, ArcGISLayer([slide(Observed=1)]))
    with pytest.raises(Unavailable, match="Seen"):
        desk.retrieve("retrieve_slides_layer", location=HERE)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (None, "cannot be read"),
        ("[[source]\n", "not valid TOML.*line 1"),
        (SLIDES.replace("[[source]]", "[source]"), r"starts with the line \[\[source"),
        (SLIDES.replace('credit = "Made-up Survey"', ""), "source slides: credit: Field required"),
        (SLIDES.replace('name = "slides"', ""), "source 1: name: Field required"),
        (SLIDES.replace('"slides"', '"smoke"'), "source smoke: name: a built-in"),
        (SLIDES.replace('"slides"', '"hotspot"'), "source hotspot: name: a built-in"),
        (SLIDES.replace('"or"', '"Oregon"'), "source slides: coverage: OREGON is not"),
        (SLIDES.replace("https://", "file://"), "source slides: url: must start with https"),
        (SLIDES.replace("Server/2", "Server"), "source slides: url: must end in the layer's"),
        (SLIDES * 2, "source slides: name: is used twice"),
        (SLIDES + 'tiem = "Seen"', "source slides: fields.tiem: Extra"),
        (SLIDES + 'keep = ["geometry"]', "source slides: fields.keep: geometry"),
        (SLIDES + CIRCLE + 'paint.circle-color = "reddish"', "style.1.paint.circle-color: must"),
        (SLIDES + CIRCLE + "paint.circle-blur = 1", "style.1.paint.circle-blur: a circle takes"),
        (SLIDES + CIRCLE + 'filter = [">", ["get", "Size"], 1]', "filter: add Size to fields.keep"),
        (SLIDES + CIRCLE + 'filter = ["==", "name", "A"]', "style.1.filter: name a column"),
        (SLIDES + CIRCLE + 'filter = ["step", 1]', "style.1.filter: maps cannot draw"),
    ],
    ids=lambda value: (value or "")[-24:],
)
def test_a_bad_file_is_refused_naming_the_file_the_source_and_the_field(file, text, fault):
    if text is not None:
        file.write_text(text)
    with pytest.raises(Misconfigured, match=f"{re.escape(str(file))}.*{fault}"):
        sources(Settings(sources_file=file))


ON_DISK = SLIDES.replace(f'url = "{LAYER_URL}"', 'file = "slides.csv"') + 'keep = ["Size"]'
CSV = "Label,Latitude,Longitude,Size\nPeña,44.1,-121.6,2.5\n"
EUROPEAN = CSV.replace(",", ";").replace(".", ",")


@pytest.mark.parametrize(
    "data",
    [
        CSV.encode(),
        CSV.replace("\n", "\r\n").encode("utf-8-sig"),
        CSV.replace(",", "\t").encode("utf-16"),
        f"sep=;\n{EUROPEAN};;;\n".encode("cp1252"),
        'Our slides\n\n label , LAT,lng,size,Notes\nPeña, 44.1 N,121.6° W,2.5,"a,\nb"\n'.encode(),
        orjson.dumps({"features": [slide(Label="Peña", Size=2.5)]}),
    ],
    ids=["clean", "Excel", "Unicode text", "semicolons", "typed", "GeoJSON"],
)
def test_a_file_beside_the_toml_reads_the_same_however_it_was_saved(desk, file, data):
    file.write_text(ON_DISK)
    file.with_name("slides.csv").write_bytes(data)
    desk.configure(sources_file=file)
    _, rows = desk.retrieve("retrieve_slides_layer", location=HERE)
    assert rows[["name", "Size", "distance_miles"]].to_numpy().tolist() == [["Peña", 2.5, 0]]


def test_a_longitude_typed_with_no_minus_sign_is_counted(desk, file):
    file.write_text(ON_DISK)
    file.with_name("slides.csv").write_text(f"{CSV}Slip,44.1,121.6,1\n")
    desk.configure(sources_file=file)
    desk.retrieve("retrieve_slides_layer", location=HERE)
    (status,) = (each for each in desk.tables.feeds.scan() if each.id.startswith("slides"))
    assert status.bad_rows == {"a longitude that lacks its minus sign": 1}


def test_a_published_sheet_names_its_own_columns_and_loses_only_its_bad_rows(desk, mirror, file):
    url = "https://sheets.example.org/d/1/pub"
    file.write_text(SLIDES.replace(LAYER_URL, f"{url}?output=csv") + 'lat = "N"\nlon = "E"')
    desk.configure(sources_file=file)
    rows = "Label,N,E\nA,44.1,-121.6\nB,ask Ann,\nC,-121.6,44.1\nD,44,1,-121,6"
    mirror.serve(url, rows, content_type="text/csv")
    assert list(desk.retrieve("retrieve_slides_layer", location=HERE)[1]["name"]) == ["A"]
    (status,) = (each for each in desk.tables.feeds.scan() if each.id.startswith("slides"))
    assert status.bad_rows == {"no usable shape": 3}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "slides.csv could not be read: No such file"),
        ("", "latitude and a longitude"),
        ("Label,Where\nA,here\n", "set fields.lat"),
        ("Name,lat,lon,Size\n", "columns Label"),
        (CSV + '"Open quote,44,-121,1\nB,44,-121,1\n', "broken at line"),
        ('{"features": [', "cut-off JSON"),
    ],
)
def test_a_file_that_cannot_be_used_is_an_outage_with_its_cause(desk, file, text, cause):
    file.write_text(ON_DISK)
    if text is not None:
        file.with_name("slides.csv").write_text(text)
    desk.configure(sources_file=file)
    with pytest.raises(Unavailable, match=cause):
        desk.retrieve("retrieve_slides_layer", location=HERE)


def with_header(value):
    return SLIDES.replace("coverage =", f'headers.X-Key = "{value}"\ncoverage =')


def test_a_secret_header_is_sent_and_never_follows_a_redirect(desk, mirror, file, monkeypatch):
    def locked(request):
        is_ours = request.headers.get("X-Key") == "Key made-up-secret"
        return ArcGISLayer([slide()])(request) if is_ours else Response(status=401)

    monkeypatch.setenv("TRAILTEXT_SOURCE_CLUB", "made-up-secret")
    file.write_text(with_header("Key ${TRAILTEXT_SOURCE_CLUB}"))
    desk.configure(sources_file=file)
    mirror.serve(LAYER_URL, locked)
    assert desk.retrieve("retrieve_slides_layer", location=HERE)[0].feature_count == 1
    moved = {"Location": f"{mirror.url}/elsewhere.example.org/"}
    mirror.serve(LAYER_URL, lambda _: Response(status=302, headers=moved))
    (feed,) = added_feeds(desk.context.settings)
    with pytest.raises(Unavailable, match="HTTP 302"):
        feed.fetch(desk.context)


@pytest.mark.parametrize(
    ("value", "fault"),
    [
        ("${TRAILTEXT_SOURCE_ABSENT}", "TRAILTEXT_SOURCE_ABSENT is not set"),
        ("${TWILIO_AUTH_TOKEN}", "start with TRAILTEXT_SOURCE_"),
        ("a\\nb", "X-Key holds a character"),
    ],
)
def test_a_header_that_cannot_be_sent_stops_start_up(file, value, fault):
    file.write_text(with_header(value))
    with pytest.raises(Misconfigured, match=f"source slides: headers: .*{fault}"):
        sources(Settings(sources_file=file))
