"""The files written here are made up."""

import io
import json

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely
from PIL import Image
from typer.testing import CliRunner

from tests.shared import shared
from tests.workers.trails.routes import gpx, north, track
from trailtext.errors import BadInput
from trailtext.sources.trail import Trail
from trailtext.sources.wildfire import Wildfires
from trailtext_cli.commands.file_layers import file_layer
from trailtext_cli.commands.render import app
from trailtext_workers.frames import decode

AREA = shapely.box(-120.98, 47.02, -120.92, 47.08)
LINE = shapely.LineString(north(0, 10))


def parquet(path, shapes, crs=4326, **columns):
    gpd.GeoDataFrame(columns, geometry=shapes, crs=4326).to_crs(crs).to_parquet(path)
    return path


@pytest.fixture
def render(tmp_path, mirror):
    def render(*arguments):
        out = tmp_path / "maps" / "out.jpg"
        env = {"TRAILTEXT_DATA_DIR": str(tmp_path), "TRAILTEXT_FEED_MIRROR": mirror.url}
        words = [*map(str, arguments), "-o", str(out)]
        result = CliRunner().invoke(app, words, env=env, catch_exceptions=False)
        return np.asarray(Image.open(io.BytesIO(out.read_bytes())), dtype=int), result.output

    return render


def test_files_are_drawn_around_the_centre_with_no_services_and_no_tiles(render, tmp_path):
    (tmp_path / "walk.gpx").write_bytes(gpx(track("Ridge", north(0, 10))))
    fires = parquet(tmp_path / "a.parquet", [AREA], 32610, kind=["wildfire"], name=["Alder"])
    options = "--centre", "47.05,-120.95", "--zoom", 12, "--title", "Ours"
    pixels, said = render(fires, tmp_path / "walk.gpx", *options)
    assert "centre 47.0500,-120.9500, zoom 12" in said
    middle = len(pixels) // 2
    red, green, _ = np.median(pixels[middle - 70 : middle + 70, middle - 70 : middle + 70], (0, 1))
    assert red > green + 50
    # At zoom 12, the track's 0.05 degrees to the west are 146 pixels.
    red, green, _ = np.median(pixels[middle - 100 : middle + 100, middle - 146], 0)
    assert green > red + 50


def test_our_own_layers_keep_their_sources_styles(tmp_path):
    fires = parquet(tmp_path / "a.parquet", [AREA], kind=["planned_burn"])
    shapes, columns = (
        [LINE, shapely.Point(-121, 47)],
        {"kind": ["trail", "mile"], "mile": [None, 0]},
    )
    trail = parquet(tmp_path / "b.parquet", shapes, **columns)
    assert file_layer(fires, 0).record.style == Wildfires.style
    assert file_layer(trail, 1).record.style == Trail.style


def test_a_style_that_would_hide_rows_is_not_used(tmp_path):
    path = parquet(tmp_path / "wildfires.parquet", [AREA, LINE], kind=["wildfire", "dozer line"])
    assert file_layer(path, 0).record.role == "context"


def test_a_name_alone_never_makes_a_file_one_of_ours_but_a_layer_id_does(tmp_path):
    for name in ("Ridge", "high", "Red Flag Warning"):
        (path := tmp_path / "alerts.gpx").write_bytes(gpx(track(name, north(0, 2))))
        assert file_layer(path, 0).record.title == {"en": "alerts"}
    exported = parquet(tmp_path / "alerts-3.parquet", [AREA], name=["Heat Advisory"])
    assert file_layer(exported, 0).record.role == "hazard"


def test_raw_wfigs_perimeters_are_repaired_and_named():
    layer = file_layer(shared("samples/fire/wfigs/perimeters_current_2024-06-26_west.geojson"), 0)
    acres = decode(layer.data).set_index("name").to_crs(5070).area / 4046.856
    assert acres["Pioneer"] == pytest.approx(4634, abs=5)
    assert layer.record.style == Wildfires.style
    assert "2024-06-26" in layer.record.credit


def test_properties_of_any_type_do_not_stop_a_file(tmp_path):
    values = [1, "two", None, [3], {"four": 4}, True, 2**63]
    shape = shapely.geometry.mapping(LINE)
    features = [{"type": "Feature", "geometry": shape, "properties": {"x": v}} for v in values]
    (path := tmp_path / "odd.json").write_text(json.dumps(features))
    assert file_layer(path, 0).record.feature_count == len(values)


def test_an_unusable_file_or_option_names_its_cause(render, tmp_path):
    pd.DataFrame({"a": [1]}).to_parquet(tmp_path / "table.parquet")
    good = parquet(tmp_path / "good.parquet", [AREA])
    (tmp_path / "cut.parquet").write_bytes(good.read_bytes()[:-20])
    causes = {
        (tmp_path / "absent.gpx",): "No such file",
        (tmp_path / "table.parquet",): "not GeoParquet",
        (tmp_path / "cut.parquet",): "cut off",
        (good, "--center", "somewhere"): "latitude and a longitude",
    }
    for arguments, cause in causes.items():
        with pytest.raises(BadInput, match=cause):
            render(*arguments)
    assert not (tmp_path / "maps").exists()
