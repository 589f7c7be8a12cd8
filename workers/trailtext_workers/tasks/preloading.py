"""What every worker that handles geometry loads before it forks, so that its children share it."""

import geopandas as gpd
import shapely

from trailtext_workers import frames
from trailtext_workers.places import gazetteer
from trailtext_workers.places.prebuilt import build_apart
from trailtext_workers.render.prepare import prepare


def load_geography() -> None:
    build_apart(gazetteer.warm)
    gazetteer.warm()
    # pandas, pyarrow and PROJ import and read much of what they need on first use.
    frame = gpd.GeoDataFrame({"id": ["a"]}, geometry=[shapely.box(0, 0, 1, 1)], crs=frames.CRS)
    frames.decode(frames.encode(prepare(frame.merge(frame[["id"]]))))
