"""A file of sample data says so wherever it ends up."""

import io
import json

import geopandas as gpd

from tests.standins.arcgis import perimeter, serve_fires


def test_a_sample_layer_is_marked_in_every_row_and_credited_to_no_agency(desk, mirror, runtime):
    def download(file_format):
        export = desk.ask("convert_layer", datasetId=layer.id, format=file_format)
        link = runtime.tables.links.require(export.link_id)
        return link.filename, runtime.blobs.get(link.blob)

    serve_fires(mirror, [perimeter("Alder", -121.3, 47.5)])
    layer, _ = desk.retrieve("retrieve_wildfire_layer", location="47.4, -121.4")
    assert b"SAMPLE" not in download("geojson")[1]
    runtime.tables.layers.set(layer.key, sample=True)
    name, data = download("geojson")
    assert name.startswith("SAMPLE-") and b"NIFC" not in data
    assert json.loads(data)["attribution"].startswith("SAMPLE")
    assert gpd.read_parquet(io.BytesIO(download("geoparquet")[1]))["sample"][0].startswith("SAMPLE")
