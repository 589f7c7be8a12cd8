"""A plug-in's records as a frame."""

from typing import Any

import geopandas as gpd
import pandas as pd
import structlog

from trailtext.errors import Unavailable
from trailtext.sources.added.plugin import PluginSource, Row
from trailtext_workers.context import Context
from trailtext_workers.feeds.added.web import Requests
from trailtext_workers.feeds.geojson import epoch_times, labels, numbers, to_frame
from trailtext_workers.feeds.screening import ENDED, FAULT

log = structlog.get_logger()


def fetch(source: type[PluginSource], context: Context) -> gpd.GeoDataFrame:
    read = [_read(source, record) for record in source.fetch(Requests(context))]
    faults = [fault for _, fault in read]
    if read and all(faults):
        raise Unavailable(f"The plug-in {source.name} can read none of its records: {faults[0]}.")
    rows = pd.DataFrame(
        [dict(row) for row, _ in read], columns=list(Row.model_fields), dtype=object
    )

    def times(column: str) -> "pd.Series[pd.Timestamp]":
        return epoch_times(rows[column].map(lambda at: at and at.timestamp() * 1000))

    columns = {
        "id": labels(rows["id"]),
        "name": labels(rows["name"]),
        "kind": source.hazard.name if source.hazard else source.name,
        "status": labels(rows["status"]),
        "severity": numbers(rows["severity"]),
        "issuer": labels(rows["issuer"]).fillna(source.credit),
        "observed_at": times("observed_at"),
        "ends_at": times("ends_at"),
        ENDED: rows["ended"],
        FAULT: [fault and f"a record that the plug-in cannot read ({fault})" for fault in faults],
    }
    shapes = to_frame([{"geometry": shape} for shape in rows["geometry"]], ()).geometry
    return gpd.GeoDataFrame(columns, geometry=shapes)


def _read(source: type[PluginSource], record: Any) -> tuple[Row, str | None]:
    """A record that cannot be read keeps its shape, if it is GeoJSON, and so is still told."""
    try:
        return Row.model_validate(source.row(record)), None
    except Exception as error:
        log.warning("a plug-in could not read a record", source=source.name, exc_info=True)
        shape = record.get("geometry") if isinstance(record, dict) else None
        return Row(geometry=shape if isinstance(shape, dict) else None), type(error).__name__
