"""Official emergency messages in the Common Alerting Protocol's terms, as rows of a feed."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import geopandas as gpd
import pandas as pd
from shapely.geometry.base import BaseGeometry

from trailtext.hazards.message import MESSAGE, concern
from trailtext.locales import ENGLISH, LANGUAGES
from trailtext_workers.feeds.feed import DAY_S, Expectations
from trailtext_workers.feeds.geojson import iso_times, labels
from trailtext_workers.feeds.screening import ENDED
from trailtext_workers.frames import CRS
from trailtext_workers.geometry.counties import county_outline

EVENTS = {
    "EVI": "Evacuation Immediate",
    "FRW": "Fire Warning",
    "CEM": "Civil Emergency Message",
    "LAE": "Local Area Emergency",
    "CDW": "Civil Danger Warning",
    "SPW": "Shelter In Place Warning",
}
"""By SAME code. A message's own `event` is free text."""
KEPT = Expectations(accumulates_s=3 * DAY_S)
"""A message expires after a few hours, but what it ordered does not."""

_ALWAYS = ("EVI", "FRW")
_LONGEST_TEXT = 1000


@dataclass
class CapMessage:
    """It has no field for CAP's `sender`, which is often a person's email address."""

    id: str | None
    code: str | None
    is_cancellation: bool
    sender_name: str | None
    sent: str | None
    expires: str | None
    replaces: Sequence[str]
    headline: str | None
    texts: dict[str, str] = field(default_factory=dict)
    """By language code."""
    short_texts: dict[str, str] = field(default_factory=dict)
    shapes: list[BaseGeometry] = field(default_factory=list)
    counties: list[str] = field(default_factory=list)
    """SAME codes: one digit, then the FIPS codes of the state and the county."""

    @property
    def is_ours(self) -> bool:
        """The other codes are mostly police matters and missing people, which name people."""
        said = " ".join([self.headline or "", *self.texts.values(), *self.short_texts.values()])
        is_about = self.code in _ALWAYS or (self.code in EVENTS and concern(said) > 0)
        return is_about and not self.is_cancellation


def rows(messages: Sequence[CapMessage]) -> gpd.GeoDataFrame:
    """A row for each area of each message, and an ended row for each that has been retired."""
    told = [(m, *area) for m in messages if m.is_ours for area in _areas(m)]
    # An update that cannot itself be told must not silence the message before it.
    placed = {message.id for message, _, shape in told if shape is not None}
    retired = [
        earlier
        for m in messages
        if m.id in placed or (m.is_cancellation and m.code in (None, *EVENTS))
        for earlier in m.replaces
    ]
    each = [message for message, _, _ in told]
    issuers = _text(_issuer(m.sender_name) for m in each)
    columns = {
        "id": _text(_id(m.id) for m in each),
        # The name of its code would suggest a level: "be ready" is sent as Evacuation Immediate.
        "name": issuers,
        "kind": _text(MESSAGE.name for _ in each),
        "issuer": issuers,
        "part_of": _text(county for _, county, _ in told),
        "observed_at": iso_times(_text(m.sent for m in each)),
        "expires_at": iso_times(_text(m.expires for m in each)),
    }
    for language in LANGUAGES:
        texts = [_worded(message, language) for message in each]
        columns[f"text_{language}"] = _text((long for long, _ in texts), _LONGEST_TEXT)
        columns[f"short_text_{language}"] = _text((short for _, short in texts), _LONGEST_TEXT)
    shapes = gpd.GeoSeries(pd.Series([shape for *_, shape in told], dtype=object), crs=CRS)
    current = gpd.GeoDataFrame(columns, geometry=shapes)
    ended = pd.DataFrame({"id": _text(map(_id, retired)), ENDED: True})
    return gpd.GeoDataFrame(pd.concat([current, ended], ignore_index=True))


def in_force(parts: Sequence[gpd.GeoDataFrame]) -> gpd.GeoDataFrame:
    """Each message once, from the first feed that has it, unless any feed has retired it."""
    seen = {each for part in parts for each in part.loc[part["retired"], "id"]}
    kept = []
    for part in parts:
        kept.append(part[~part["id"].isin(seen)].drop(columns="retired"))
        seen.update(part["id"])
    return gpd.GeoDataFrame(pd.concat(kept, ignore_index=True))


def _areas(message: CapMessage) -> list[tuple[str | None, BaseGeometry | None]]:
    """With no outline, a message is for some part of each county that it names."""
    if message.shapes:
        return [(None, shape) for shape in message.shapes]
    codes = {code[1:] for code in message.counties if re.fullmatch(r"[0-9]{6}", code)}
    return [*filter(None, map(county_outline, sorted(codes)))] or [(None, None)]


def _worded(message: CapMessage, language: str) -> tuple[str | None, str | None]:
    """English stands in for other languages, so it gets whichever one the message was sent in."""
    issued = [*message.texts, *message.short_texts]
    if language == ENGLISH and ENGLISH not in issued and issued:
        language = issued[0]
    if language == ENGLISH and not issued:
        return EVENTS[message.code or ""], None
    return message.texts.get(language), message.short_texts.get(language)


def _id(identifier: str | None) -> str | None:
    """The weather service's own messages gain a suffix in IPAWS."""
    return identifier and identifier.removesuffix(".IPAWS")


def _issuer(sender_name: str | None) -> str | None:
    """ "201703,ReadyKern,Kern County OES" is "Kern County OES"."""
    parts = [part.strip() for part in (sender_name or "").split(",") if part.strip()]
    name = parts[-1] if parts[1:] and parts[0].isdecimal() else sender_name
    return None if name and "@" in name else name


def _text(values: Iterable[str | None], limit: int = 200) -> "pd.Series[str]":
    return labels(pd.Series(list(values), dtype=object), limit)
