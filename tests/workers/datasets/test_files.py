import csv
import io
import json
from xml.etree import ElementTree

import geopandas as gpd
import pandas as pd
import pytest
import shapely

from tests.workers.datasets.shelf import points
from trailtext.errors import BadInput
from trailtext_workers.datasets.files import FORMATS

FORMULAS = ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "  =1", "-5"]
AWKWARD = 'Cañón "A", <b> & ]]>\nnext'


def written(name, frame):
    return FORMATS[name].write(frame, "A & B")


def test_text_in_a_csv_stays_text_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=name": [*FORMULAS, AWKWARD], "change": -1.5})
    text = written("csv", frame).decode("utf-8-sig")
    head, *rows = csv.reader(io.StringIO(text, newline=""), quoting=csv.QUOTE_NONNUMERIC)
    assert head == ["'=name", "change"]
    assert rows == [[f"'{formula}", -1.5] for formula in FORMULAS] + [[AWKWARD, -1.5]]


def test_a_csv_gives_points_as_coordinates_and_long_ids_whole():
    frame = points(("A", -120.5, 47.25), ("B", 1, 2), id=pd.array([2**60 + 1, None], "Int64"))
    first, second = csv.DictReader(io.StringIO(written("csv", frame).decode()))
    assert first == {"name": "A", "id": str(2**60 + 1), "latitude": "47.25", "longitude": "-120.5"}
    assert second["id"] == ""


def shapes():
    line = shapely.MultiLineString([[(0, 0), (1, 1)], [(2, 2), (3, 3)]])
    geometry = [line, shapely.Point(-120.5, 47.25), shapely.box(0, 0, 1, 1, ccw=False), None]
    columns = {"name": ["Trail", f"{AWKWARD}\x00", None, "Nowhere"], "acres": [1, None, 3, 4]}
    return gpd.GeoDataFrame(columns, geometry=geometry, crs=4326)


def test_geojson_holds_every_row_as_it_was():
    features = json.loads(written("geojson", shapes()), parse_constant=pytest.fail)["features"]
    assert features[1]["properties"] == {"name": f"{AWKWARD}\x00", "acres": None}
    assert shapely.geometry.shape(features[2]["geometry"]).exterior.is_ccw
    assert features[3]["geometry"] is None


def test_gpx_is_well_formed_with_waypoints_before_tracks():
    root = ElementTree.fromstring(written("gpx", shapes()))
    assert [child.tag.partition("}")[2] for child in root] == ["metadata", "wpt", "trk", "trk"]
    assert root[1].findtext("{*}name") == AWKWARD
    assert root[1].attrib == {"lat": "47.250000", "lon": "-120.500000"}
    assert len(root[2].findall("{*}trkseg")) == 2


@pytest.mark.parametrize("name", ["geojson", "gpx"])
def test_a_table_without_geometry_points_to_csv(name):
    with pytest.raises(BadInput, match="Ask for csv"):
        written(name, pd.DataFrame({"a": [1]}))
