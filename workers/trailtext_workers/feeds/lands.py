"""The outlines of wildernesses, national parks and national forests, from their agencies."""

from dataclasses import dataclass

import geopandas as gpd
import shapely

from trailtext.errors import Unavailable
from trailtext.locales import words
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import DAY_S, REFERENCE, Feed, Pace
from trailtext_workers.feeds.geojson import features_of, labels, properties_of, to_frame
from trailtext_workers.frames import CRS
from trailtext_workers.http import Http

_FOREST_SERVICE = "https://apps.fs.usda.gov/arcx/rest/services/EDW"
_THINNING_DEGREES = 0.003
"""About 300 m. These outlines only say where to look."""


@dataclass(frozen=True)
class LandLayer:
    name: str
    url: str
    name_field: str

    def fetch(self, context: Context) -> gpd.GeoDataFrame:
        """A row for each name, with all of its parts."""
        thinned = {"maxAllowableOffset": _THINNING_DEGREES, "geometryPrecision": 4}
        features = arcgis.query(context.http, self.url, order_by=None, extra=thinned)
        for feature in features:
            fields = properties_of(feature)
            feature["properties"] = {_plain(name): value for name, value in fields.items()}
        raw = to_frame(features, [self.name_field])
        frame = gpd.GeoDataFrame(
            {"name": labels(raw[self.name_field])}, geometry=raw.geometry, crs=CRS
        )
        frame = frame.dropna()
        frame = frame[shapely.area(frame.geometry.to_numpy()) > 0]
        if frame.empty:
            raise Unavailable("The layer has no named areas.")
        return frame.dissolve("name").reset_index()

    def check(self, http: Http) -> None:
        """Ask for one record without its shape, since the whole layer may never be needed."""
        params = {"where": "1=1", "outFields": "*", "resultRecordCount": "1"}
        params |= {"returnGeometry": "false", "f": "geojson"}
        features = features_of(http.request(f"{self.url}/query", params).json(), "The layer")
        if not any(self.name_field in map(_plain, properties_of(row)) for row in features):
            raise Unavailable(f"The layer has no record with the field {self.name_field}.")


def _plain(field: str) -> str:
    """The Forest Service's fields come in either case, and BLM's after their table's name."""
    return field.rpartition(".")[2].upper()


LAYERS = (
    LandLayer(
        "forests", f"{_FOREST_SERVICE}/EDW_ForestSystemBoundaries_01/MapServer/0", "FORESTNAME"
    ),
    LandLayer("wildernesses", f"{_FOREST_SERVICE}/EDW_Wilderness_01/MapServer/0", "WILDERNESSNAME"),
    LandLayer(
        "blm_wildernesses",
        "https://gis.blm.gov/arcgis/rest/services/lands/BLM_Natl_NLCS_WLD_WSA/MapServer/0",
        "NLCS_NAME",
    ),
    LandLayer(
        "parks",
        "https://services1.arcgis.com/fBc8EJBxQRMcHlei/arcgis/rest/services/"
        "NPS_Land_Resources_Division_Boundary_and_Tract_Data_Service/FeatureServer/2",
        "UNIT_NAME",
    ),
)
FEEDS = tuple(
    Feed(
        layer.name,
        words(f"place.feed.{layer.name}"),
        layer.fetch,
        pace=lambda _: Pace(30 * DAY_S, stale_after_s=365 * DAY_S, expires_after_s=3650 * DAY_S),
        on_demand=True,
        expect=REFERENCE,
    )
    for layer in LAYERS
)
