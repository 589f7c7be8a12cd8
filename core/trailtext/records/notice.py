"""A message from the operator to everyone with an interest in an area."""

from pydantic import AwareDatetime

from trailtext.records.base import Record
from trailtext.records.place import Place
from trailtext.types import Device, Language


class Notice(Record):
    place: Place
    radius_miles: float
    bodies: dict[Language, dict[Device, str]]
    """Exactly what each kind of reader gets."""
    count: int
    audience: list[str]
    """The scopes that the preview counted. Emptied once their messages are queued."""
    send_by: AwareDatetime
    """Past this the count is out of date, and it needs a new preview."""
    sent_at: AwareDatetime | None = None
