"""What is said round the map: its title, warnings, times and credits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from trailtext.locales import pick, say
from trailtext.locales.clock import clock, day
from trailtext.records.layer import Layer
from trailtext.records.map import MapRequest
from trailtext_workers.render.drawing.text import plain
from trailtext_workers.render.lettering.formats import distance, place_name
from trailtext_workers.render.scene.model import Scene

Tone = Literal["failed", "caution", "plain"]
_URGENCY: list[Tone] = ["failed", "caution", "plain"]
_GAPS = {"unavailable": "map.banner.missing", "not_covered": "map.banner.uncovered"}


@dataclass(frozen=True)
class Banner:
    tone: Tone
    text: str


@dataclass(frozen=True)
class Tally:
    """How many of a layer's rows there are, and how many of them cannot be seen."""

    rows: int
    unseen: int = 0
    oldest: datetime | None = None
    newest: datetime | None = None
    """When the rows in view were observed."""


@dataclass(frozen=True)
class Caption:
    title: str
    banners: list[Banner]
    times: list[tuple[str, str]]
    """The names of layers, and when they were observed and checked."""
    credits: list[str]


def caption(records: Sequence[Layer], tallies: Mapping[int, Tally], scene: Scene) -> Caption:
    """`tallies` is by position in `records`. A layer without one could not be read."""
    request = scene.request
    banners = [Banner("plain", plain(scene.remark))] if scene.remark else []
    names_by_time: dict[str, list[str]] = {}
    for index, record in enumerate(records):
        tally = tallies.get(index)
        banners += _banners(record, tally, request)
        if tally and (time := _time(record, tally, request)):
            names_by_time.setdefault(time, []).append(_name(record, request))
    return Caption(
        plain(scene.title) if scene.title else _title(records, request),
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
            return place_name(place, language) if place else say("map.title.map", language)
        case [what]:
            pass
        case [first, second]:
            common = second[1:].islower() and subjects[0].role == "hazard"
            what = say(
                "map.title.both", language, first=first, second=second.lower() if common else second
            )
        case _:
            what = say(
                "map.title.hazards" if subjects[0].role == "hazard" else "map.title.map", language
            )
    if place is None:
        return what
    return say(
        "map.title.in" if place.kind == "region" else "map.title.near",
        language,
        what=what,
        place=place_name(place, language),
    )


def _banners(record: Layer, tally: Tally | None, request: MapRequest) -> list[Banner]:
    language, name = request.language, _name(record, request)

    def warning(tone: Tone, text: str) -> Banner:
        return Banner(
            tone,
            say("map.banner.no_all_clear", language, text=text)
            if record.role == "hazard"
            else text,
        )

    if tally is None:
        if record.role == "base" and record.status == "queued":
            return []
        status = "unavailable" if record.status in ("queued", "error") else record.status
        return [warning("failed", say(f"map.banner.{status}", language, what=name))]
    banners = []
    if record.stale:
        banners.append(warning("caution", say("map.banner.stale", language, what=name)))
    for reason, key in _GAPS.items():
        if gaps := [plain(pick(g.title, language)) for g in record.missing if g.reason == reason]:
            banners.append(warning("caution", say(key, language, what=name, parts=", ".join(gaps))))
    # Emptiness is news only when all of the source was checked, and lately.
    if not tally.rows and not banners:
        banners.append(
            Banner(
                "plain",
                " ".join([say("map.banner.none", language, what=name), *_reach(record, request)]),
            )
        )
    if record.role == "hazard" and tally.rows and tally.unseen == tally.rows:
        banners.append(
            Banner("caution", say("map.banner.none_here", language, what=name, count=tally.rows))
        )
    return banners


def _reach(record: Layer, request: MapRequest) -> list[str]:
    if not record.radius_miles or record.role == "trail":
        return []
    return [
        say("map.footer.within", request.language, distance=distance(record.radius_miles, request))
    ]


def _time(record: Layer, tally: Tally, request: MapRequest) -> str:
    language, place = request.language, request.place or record.place
    timezone = place.timezone if place else "UTC"
    oldest, observed, checked = tally.oldest, tally.newest, record.checked_at
    parts = _reach(record, request) if record.role == "hazard" else []
    if oldest and observed and observed - oldest >= timedelta(minutes=1):
        first, last = (day(at, timezone, language, now=checked) for at in (oldest, observed))
        key = "map.footer.observed" if first == last else "map.footer.observed_between"
        parts.append(say(key, language, when=first, first=first, last=last))
    elif observed:
        # The first time always has its date, and its year when that is not obvious.
        now = checked if checked and checked.year != observed.year else None
        when = clock(observed, timezone, language, now=now)
        parts.append(say("map.footer.observed", language, when=when))
    if checked:
        when = clock(checked, timezone, language, now=observed)
        parts.append(say("map.footer.checked", language, when=when))
    if record.role == "hazard" and 0 < tally.unseen < tally.rows:
        parts.append(say("map.footer.beyond", language, count=tally.unseen))
    return ", ".join(parts)
