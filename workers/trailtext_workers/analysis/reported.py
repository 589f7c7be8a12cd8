"""What a feed reports of a hazard. A value that makes no sense is read as not reported."""

import math
import re
from datetime import datetime, timedelta
from numbers import Real

import pandas as pd

from trailtext.hazards import FIRE_KINDS, HEAT, ORDER
from trailtext.locales import LANGUAGES
from trailtext.queries.hazard import LEVELS, Hazard, Previous, Quote, shorten
from trailtext.records.base import now
from trailtext_workers.analysis.sightings import Sighting
from trailtext_workers.geometry.geodesy import tenths

NEW_FOR = timedelta(days=1)
_NO_NAME = "Unnamed"
_DISPATCH_CODE = re.compile(r"(?i)[a-z]{2,6}(?:[-_]\d{4,}| ?\d{5,})|\d{5,}|[^/]+/[^/]+/.+")
"""A unit and a call number, "LAC-382377", or a call's type, unit and place: "VEG/GT/61A"."""


def reported(sighting: Sighting) -> Hazard:
    """With its distance, but no direction or trail mile."""
    name, is_fire = _text(sighting, "name") or _NO_NAME, sighting.kind in FIRE_KINDS
    is_code = is_fire and _DISPATCH_CODE.fullmatch(name) is not None
    discovered_at = _time(sighting, "discovered_at")
    level = None
    if sighting.kind == ORDER.name:
        level = next((known for known in LEVELS if known == sighting.value("level")), "other")
    return Hazard(
        id=sighting.id,
        name=name.upper() if is_code else name,
        named=name != _NO_NAME and not is_code,
        kind=sighting.kind,
        own_kind=own if (own := _text(sighting, "kind")) != sighting.kind else None,
        miles=tenths(sighting.miles),
        acres=_acres(number(sighting, "acres")),
        contained=number(sighting, "contained", most=100),
        unmapped=is_fire and sighting.value("mapped") in (False, 0),
        estimated=sighting.value("outline") == "estimated",
        new=discovered_at is not None and now() - discovered_at < NEW_FOR,
        detections=len(sighting.shapes) if sighting.kind == HEAT.name else None,
        status=_text(sighting, "status"),
        severity=number(sighting, "severity"),
        issuer=_text(sighting, "issuer"),
        level=level,
        cause=_text(sighting, "cause"),
        observed_at=_time(sighting, "observed_at"),
        discovered_at=discovered_at,
        starts_at=_time(sighting, "starts_at"),
        ends_at=_time(sighting, "ends_at"),
        unlisted_at=None if sighting.is_listed else _time(sighting, "unlisted_at"),
        previous=_previous(sighting),
        quote=_quote(sighting),
        part_of=_text(sighting, "part_of"),
        expires_at=_time(sighting, "expires_at"),
    )


def number(sighting: Sighting, column: str, most: float = math.inf) -> float | None:
    value = sighting.value(column)
    if not isinstance(value, Real):
        return None
    return figure if math.isfinite(figure := float(value)) and 0 <= figure <= most else None


def _previous(sighting: Sighting) -> Previous | None:
    if (observed_at := _time(sighting, "previous_at")) is None:
        return None
    return Previous(observed_at=observed_at, acres=_acres(number(sighting, "previous_acres")))


def _quote(sighting: Sighting) -> Quote | None:
    def issued(column: str) -> dict[str, str]:
        values = {language: sighting.value(f"{column}_{language}") for language in LANGUAGES}
        return {language: text for language, text in values.items() if isinstance(text, str)}

    return Quote(full=full, short=issued("short_text")) if (full := issued("text")) else None


def _time(sighting: Sighting, column: str) -> datetime | None:
    value = sighting.value(column)
    if not isinstance(value, datetime) or not 1900 < value.year < 3000:
        return None
    time = pd.Timestamp(value)
    return (time if time.tz else time.tz_localize("UTC")).to_pydatetime(warn=False)


def _text(sighting: Sighting, column: str) -> str | None:
    value = sighting.value(column)
    return None if value is None else shorten(str(value)) or None


def _acres(acres: float | None) -> float | None:
    """Whole acres, except for a fire so small that they would round it away."""
    return None if acres is None else round(acres, 0 if acres >= 10 else 2)
