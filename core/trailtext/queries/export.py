"""A dataset as a file behind an expiring link."""

from typing import Annotated, Literal, TypeAlias

from pydantic import AwareDatetime

from trailtext.datasets import ANY_CASE, LAST, DatasetId
from trailtext.locales.clock import clock
from trailtext.queries.base import Finding, Query, present
from trailtext.records.gap import Gap
from trailtext.types import Json

FileFormat: TypeAlias = Literal["csv", "geojson", "gpx", "geoparquet"]


class Export(Finding):
    link_id: str
    url: str
    format: FileFormat
    row_count: int
    size_bytes: int
    expires_at: AwareDatetime
    timezone: str
    stale: bool = False
    missing: list[Gap] = []

    def brief(self) -> Json:
        return present(
            url=self.url,
            format=self.format,
            rowCount=self.row_count,
            bytes=self.size_bytes,
            expires=clock(self.expires_at, self.timezone),
            stale=self.stale,
            couldNotCheck=[gap.title["en"] for gap in self.missing],
        )


class ExportDataset(Query):
    """Make a link, good for a day, to a dataset or layer as a file."""

    tool = "export_dataset"
    finding = Export
    waits = True

    dataset_id: DatasetId = LAST
    format: Annotated[Literal["csv", "geojson", "gpx"], ANY_CASE] = "csv"


class ConvertLayer(Query):
    """Write a layer as a file for the operator to download."""

    tool = "convert_layer"
    finding = Export
    offered = False

    dataset_id: DatasetId = LAST
    format: FileFormat
