"""A trail that the operator uploaded. Its line stays with the workers."""

from trailtext.records.base import Record
from trailtext.types import BBox

MAX_FILE_MB = 20
STAGING_PREFIX = "uploads/"
"""Where files wait for the worker that reads them."""


class UploadedTrail(Record):
    """`id` comes from the name, so uploading under the same name replaces the trail."""

    name: str
    aliases: list[str] = []
    credit: str
    length_miles: float
    """Measured along the line, gaps left out."""
    from_mile: float
    to_mile: float
    gaps: int
    markers: int
    """How many mile markers set its miles. With none, they are measured from the line's start."""
    bbox: BBox
    blob: str
