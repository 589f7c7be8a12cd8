"""The operator's own trails: saving them, and finding them by name."""

import re
import uuid
from collections.abc import Sequence
from datetime import timedelta

import shapely

from trailtext.errors import BadInput, NotFound, Unavailable
from trailtext.reading.place_words import listed
from trailtext.records.base import now
from trailtext.records.trail import UploadedTrail
from trailtext.types import Span
from trailtext_workers.context import Context
from trailtext_workers.geometry.trail import Trail
from trailtext_workers.trails.merge import length_miles
from trailtext_workers.trails.names import spelled, words
from trailtext_workers.trails.packing import pack, unpack

ID_PREFIX = "own-"
_MILE = re.compile(r"(?<![a-z])(miles?|millas?|mi|mm|mp|km|nobo|sobo)\W*\d", re.IGNORECASE)
_LINKS = listed(
    *("common", "inside", "toward", "near", "within", "going", "articles", "kinds", "sections"),
    *("mile_markers", "northbound", "southbound"),
)
"""The words that may stand beside a trail's name without being part of a longer name."""

Names = dict[tuple[str, ...], str]


def id_for(name: str) -> str:
    return ID_PREFIX + "-".join(words(name))


def describe(
    context: Context, trails: Sequence[Trail], aliases: Sequence[str]
) -> list[UploadedTrail]:
    """The records that saving would write. Raises `BadInput` for a name that cannot be used."""
    others = list(context.runtime.tables.trails.scan())
    # `_index` notices a change by the newest record, even if two machines' clocks disagree.
    moment = max([now(), *(other.created_at + timedelta(milliseconds=1) for other in others)])
    records = [
        _record(trail, aliases).model_copy(update={"created_at": moment}) for trail in trails
    ]
    for record in records:
        _check_names(record, [other for other in (*others, *records) if other.id != record.id])
    return records


def save(context: Context, trails: Sequence[Trail], aliases: Sequence[str]) -> list[UploadedTrail]:
    """Every line is stored before any record points to it, so a failure changes nothing."""
    table, blobs = context.runtime.tables.trails, context.runtime.blobs
    records = describe(context, trails, aliases)
    replaced = table.many([record.id for record in records])
    for record, trail in zip(records, trails, strict=True):
        blobs.put(record.blob, pack(trail))
    for record in records:
        table.put(record)
    blobs.delete(old.blob for old in replaced)
    return records


def load(context: Context, trail_id: str) -> Trail:
    record = context.runtime.tables.trails.get(trail_id)
    if record is None:
        raise NotFound("That trail has been removed.")
    blobs = context.runtime.blobs
    try:
        return context.cached(trail_id, record.blob, lambda: unpack(blobs.get(record.blob)))
    except NotFound:
        if context.runtime.tables.trails.get(trail_id) != record:
            return load(context, trail_id)
        raise Unavailable(f"The line of {record.name} is gone. Upload it again.") from None


def find(context: Context, text: str) -> tuple[str, Span] | None:
    """The ID of the trail with the longest name in the text, and where that name stands."""
    full, short, _ = _index(context)
    if not full:
        return None
    # "Bend mile 3" is on the Bend Trail, but "Bend" is a town.
    names = short | full if _MILE.search(text) else full
    found = spelled(text)
    plain = tuple(word for word, _, _ in found)
    for size in range(min(len(plain), max(map(len, names))), 0, -1):
        for first in range(len(plain) - size + 1):
            name, start, end = (
                plain[first : first + size],
                found[first][1],
                found[first + size - 1][2],
            )
            if name in names and _stands_alone(text[:start], name, text[end:]):
                # A name's own closing bracket lies past its last word.
                tail = re.match(r"\)?(\s+trail\b)?", text[end:], re.IGNORECASE)
                return names[name], (start, end + (tail.end() if tail else 0))
    return None


def named(context: Context, name: str) -> str | None:
    """The ID of the trail that has exactly this name or alias."""
    return _index(context)[0].get(words(name))


def records(context: Context) -> list[UploadedTrail]:
    return _index(context)[2]


def _stands_alone(before: str, name: tuple[str, ...], after: str) -> bool:
    """A trail called "Ridge Trail" is not the Eagle Ridge Trail, nor is "Lake" Lake Tahoe."""
    if (last := re.search(r"([^\W\d]+)[\s-]*$", before)) and last[1].lower() not in _LINKS:
        return False
    following = re.match(r"[\s-]*([^\W\d]+)", after)
    is_closed = name[-1] in ("trail", "loop", "route") or "to" in words(after)
    return is_closed or not following or following[1].lower() in _LINKS


def _index(context: Context) -> tuple[Names, Names, list[UploadedTrail]]:
    """IDs by each full name, and by each name less its closing "Trail"; and the records."""
    table = context.runtime.tables.trails
    keys = context.once("uploads", table.keys)
    newest = context.once("newest-upload", lambda: table.get(keys[-1]) if keys else None)

    def index() -> tuple[Names, Names, list[UploadedTrail]]:
        trails = table.many(keys)
        full = {words(name): r.id for r in trails for name in (r.name, *r.aliases)}
        return full, {n[:-1]: i for n, i in full.items() if len(n) > 1 and n[-1] == "trail"}, trails

    return context.cached("uploaded-names", (*keys, newest and newest.blob), index)


def _check_names(record: UploadedTrail, others: Sequence[UploadedTrail]) -> None:
    taken = {words(name): other.name for other in others for name in (other.name, *other.aliases)}
    for name in (record.name, *record.aliases):
        field = "name" if name == record.name else "alias"
        if all(word.isdigit() or word in ("the", "trail", "mile") for word in words(name)):
            message = f"{name!r} would not tell this trail from others. Give it a name."
            raise BadInput(message, field=field)
        if owner := taken.get(words(name)):
            message = f"{name!r} already means {owner}. Choose another, or remove that trail."
            raise BadInput(message, field=field)


def _record(trail: Trail, aliases: Sequence[str]) -> UploadedTrail:
    return UploadedTrail(
        id=trail.id,
        name=trail.name,
        aliases=list(aliases),
        credit=trail.credit,
        length_miles=round(length_miles(list(shapely.get_parts(trail.geometry))), 2),
        from_mile=round(trail.first_mile, 2),
        to_mile=round(trail.last_mile, 2),
        gaps=len(trail.starts) - 1,
        markers=len(trail.markers),
        bbox=trail.geometry.bounds,
        blob=f"trails/uploaded/{uuid.uuid4()}.npz",
    )
