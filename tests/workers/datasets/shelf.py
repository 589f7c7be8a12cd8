"""Datasets on real stores, with the tools run in this process."""

import geopandas as gpd
import shapely

from tests.workers.sources.desk import Desk
from trailtext.records.layer import Layer
from trailtext_api.tools import results
from trailtext_workers import frames, layers
from trailtext_workers.places.resolve import resolve
from trailtext_workers.retrieved import Retrieved


class Shelf(Desk):
    def put(self, source, frame, *, role="data", location=None, status="queued", **found):
        """Store rows as a source would have, and return their ID."""
        order = next(self._orders)
        layer = Layer(
            id=f"{source}-{order}",
            source=source,
            order=order,
            role=role,
            status=status,
            title={"en": source.title(), "es": source.title()},
            task_id=f"task-{order}",
        )
        self.tables.layers.create(layer)
        self.context.layer_ids.append(layer.id)
        if status == "queued":
            place = location and resolve(self.context, location).place
            layers.store(self.context, layer, Retrieved(frame, place=place, **found))
        return layer.id

    def run(self, tool, **arguments):
        """What the model sees, and the rows as another process would read them."""
        layer, _ = self.retrieve(tool, **arguments)
        rows = frames.decode(self.context.runtime.blobs.get(layer.blob))
        return results.fit(results.receipt(layer)), rows[frames.public_columns(rows)]


def points(*named, **columns):
    """From (name, longitude, latitude)."""
    shapes = [shapely.Point(lon, lat) for _, lon, lat in named]
    names = [name for name, _, _ in named]
    return gpd.GeoDataFrame({"name": names, **columns}, geometry=shapes, crs=4326)
