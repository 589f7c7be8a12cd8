"""GeoParquet, in any projection."""

import geopandas as gpd
import pyarrow as pa
import pyproj
import shapely

from trailtext.errors import BadInput
from trailtext_workers.frames import CRS
from trailtext_workers.routefiles.feature import require_on_earth

MARK = b"PAR1"
_NO_GEOMETRY = "The Parquet file has no readable geometry: it is not GeoParquet."


def read(data: bytes) -> gpd.GeoDataFrame:
    """In EPSG:4326, with the shapes in a column called `geometry`."""
    try:
        frame = gpd.read_parquet(pa.BufferReader(data))
        frame = frame.to_crs(CRS) if frame.crs else frame.set_crs(CRS)
    except (pa.ArrowException, OSError):
        raise BadInput("The Parquet file is damaged or cut off.") from None
    except (ValueError, KeyError, pyproj.exceptions.ProjError, shapely.errors.ShapelyError):
        raise BadInput(_NO_GEOMETRY) from None
    frame = frame[~(shapely.is_missing(frame.geometry) | frame.is_empty)]
    if len(frame):
        require_on_earth(frame.total_bounds.reshape(2, 2))
    return gpd.GeoDataFrame(
        frame.drop(columns=frame.geometry.name), geometry=list(frame.geometry), crs=CRS
    )
