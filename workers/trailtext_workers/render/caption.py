"""What is said round the map: its title, warnings, times and credits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from trailtext.locales.clock import clock
from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext_workers.render.lettering import plain
from trailtext_workers.render.words import distance, pick, say

Tone = Literal["failed", "caution", "plain"]
_URGENCY: list[Tone] = ["failed", "caution", "plain"]


@dataclass(frozen=True)
class Banner:
    tone: Tone
    text: str


@dataclass(frozen=True)
class Tally:
    """How many of a layer's rows there are, and how many of them cannot be seen."""

    rows: int
    unseen: int = 0


@dataclass(frozen=True)
class Caption:
    title: str
    banners: list[Banner]
    times: list[tuple[str, str]]
    """The names of layers, and when they were observed and checked."""
    credits: list[str]


def caption(records: Sequence[Layer], tallies: Mapping[int, Tally], request: MapRequest) -> Caption:
    """`tallies` is by position in `records`. A layer without one could not be read."""
    banners: list[Banner] = []
    names_by_time: dict[str, list[str]] = {}
    for index, record in enumerate(records):
        tally = tallies.get(index)
        banners += _banners(record, tally, request)
        if tally and (time := _time(record, tally, request)):
            names_by_time.setdefault(time, []).append(_name(record, request))
    return Caption(
        _title(records, request),
        sorted(dict.fromkeys(banners), key=lambda banner: _URGENCY.index(banner.tone)),
        [(", ".join(dict.fromkeys(names)), time) for time, names in names_by_time.items()],
        list(dict.fromkeys(plain(records[i].credit) for i in tallies if records[i].credit)),
    )


def _name(record: Layer, request: MapRequest) -> str:
    return plain(pick(record.title, request.language))


def _title(records: Sequence[Layer], request: MapRequest) -> str:
    language, place = request.language, request.place
    subjects = [r for r in records if r.role in ("hazard", "data")]
    subjects = subjects or [r for r in records if r.role == "context" or not place]
    match list(dict.fromkeys(_name(r, request) for r in subjects if r.role != "base")):
        case []:
            return plain(place.name) if place else say("map", language)
        case [what]:
            pass
        case [first, second]:
            common = second[1:].islower() and subjects[0].role == "hazard"
            what = say("and", language, first, second.lower() if common else second)
        case _:
            what = say("hazards" if subjects[0].role == "hazard" else "map", language)
    if place is None:
        return what
    return say(
        "in" if place.kind == "region" else "near", language, what=what, place=plain(place.name)
    )


def _banners(record: Layer, tally: Tally | None, request: MapRequest) -> list[Banner]:
    language, name = request.language, _name(record, request)

    def warning(tone: Tone, text: str) -> Banner:
        return Banner(
            tone, say("no all-clear", language, text) if record.role == "hazard" else text
        )

    if tally is None:
        if record.role == "base" and record.status == "queued":
            return []
        status = "unavailable" if record.status in ("queued", "error") else record.status
        return [warning("failed", say(status, language, name))]
    banners = []
    if record.stale:
        banners.append(warning("caution", say("stale", language, name)))
    if record.missing:
        parts = ", ".join(plain(pick(part, language)) for part in record.missing)
        banners.append(warning("caution", say("missing", language, what=name, parts=parts)))
    # Emptiness is news only when all of the source was checked, and lately.
    if not tally.rows and not banners:
        banners.append(
            Banner("plain", " ".join([say("none", language, name), *_reach(record, request)]))
        )
    if record.role == "hazard" and tally.rows and tally.unseen == tally.rows:
        banners.append(Banner("caution", say("none here", language, what=name, count=tally.rows)))
    return banners


def _reach(record: Layer, request: MapRequest) -> list[str]:
    if not record.radius_miles or record.role == "trail":
        return []
    return [say("within", request.language, distance(record.radius_miles, request))]


def _time(record: Layer, tally: Tally, request: MapRequest) -> str:
    language, place = request.language, request.place or record.place
    timezone = place.timezone if place else "UTC"
    observed, checked = record.observed_at, record.checked_at
    parts = _reach(record, request) if record.role == "hazard" else []
    # Last year's observation must not pass for this year's.
    old = observed and checked and (checked - observed).days > 180
    if observed:
        year = f" ({observed.year})" if old else ""
        parts.append(say("observed", language, clock(observed, timezone, language) + year))
    if checked:
        parts.append(say("checked", language, clock(checked, timezone, language, now=observed)))
    if record.role == "hazard" and 0 < tally.unseen < tally.rows:
        parts.append(say("beyond", language, tally.unseen))
    return ", ".join(parts)
