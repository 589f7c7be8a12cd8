"""Sources from the operator's TOML file. Replies are made up, except the recorded earthquakes."""

import re
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.shared import shared
from tests.standins import hazards as h
from tests.standins.arcgis import ArcGISLayer, feature
from trailtext.errors import Misconfigured, NotCovered, Unavailable
from trailtext.settings import Settings
from trailtext.sources.registry import sources
from trailtext_api.tools.catalogue import definition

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
