"""The feeds in the operator's file: any ArcGIS layer or GeoJSON document."""

import hashlib
import re
from functools import partial
from typing import Any
from urllib.parse import parse_qsl

import geopandas as gpd
import pandas as pd

from trailtext.settings import Settings
from trailtext.sources.listed import title_of
from trailtext.sources.listing import EVERYWHERE, Listing, listings
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds import arcgis
from trailtext_workers.feeds.feed import DAY_S, HOUR_S, Expectations, Feed, Pace
from trailtext_workers.feeds.geojson import features_of, labels, numbers, to_frame
from trailtext_workers.feeds.screening import FAULT
from trailtext_workers.feeds.typed_dates import order_of, read_dates
from trailtext_workers.http import Http

_PASSED_ON = ("token",)


def listed_feeds(settings: Settings) -> list[Feed]:
    return [feed_of(listing) for listing in listings(settings)]


def feed_of(listing: Listing) -> Feed:
    # An edited source gets a new feed, so that the snapshot of its old address is never read.
    recipe = listing.model_dump_json(include={"url", "where", "fields", "credit"})
    every_s = listing.refresh_s
    return Feed(
        f"{listing.name}-{hashlib.sha256(recipe.encode()).hexdigest()[:6]}",
        title_of(listing),
        partial(fetch, listing),
        lambda _: Pace(every_s, max(HOUR_S, 3 * every_s), max(DAY_S, 6 * every_s)),
        on_demand=True,
        expect=Expectations(listing.quiet_s, unlisted_share=1 if listing.role == "hazard" else 0),
    )


def fetch(listing: Listing, context: Context) -> gpd.GeoDataFrame:
    features, fields = _features(context.http, listing), listing.fields
    named = [fields.name, fields.id, fields.time, fields.status, fields.ends, *fields.keep]
    raw = to_frame(features, [field for field in named if field])
    blank = pd.Series(None, index=raw.index, dtype=object)

    def column(field: str | None) -> "pd.Series[Any]":
        return raw[field] if field else blank

    is_in_us = not {EVERYWHERE, "BC"} & set(listing.coverage)
    order = order_of([column(fields.time), column(fields.ends)], is_in_us=is_in_us)
    observed = read_dates(column(fields.time), raw.geometry, order, is_end=False)
    ends = read_dates(column(fields.ends), raw.geometry, order, is_end=True)
    given_ids = labels(pd.Series([feature.get("id") for feature in features], dtype=object))
    columns = {
        "id": labels(column(fields.id)).fillna(given_ids),
        "name": labels(column(fields.name)).fillna(listing.title),
        "kind": listing.name,
        "status": labels(column(fields.status)),
        "issuer": listing.credit,
        "observed_at": observed.times,
        "ends_at": ends.times,
        FAULT: ends.faults.fillna(observed.faults),
    } | {field: _plain(raw[field]) for field in fields.keep}
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _features(http: Http, listing: Listing) -> list[Json]:
    if not listing.is_arcgis:
        response = http.request(listing.url)
        return features_of(response.json(), response.host)
    # People paste a whole query's address as often as the layer's.
    address, _, query = listing.url.partition("?")
    pasted = dict(parse_qsl(query))
    return arcgis.query(
        http,
        re.sub(r"(?i)(/query)?/?$", "", address, count=1),
        where=listing.where or pasted.get("where") or "1=1",
        order_by=None,
        extra={name: pasted[name] for name in _PASSED_ON if name in pasted},
    )


def _plain(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers if they all are, so that a style can compare them, and text otherwise."""
    counts = numbers(column.where(column.map(type).isin([int, float])))
    return counts if counts.count() == column.count() else labels(column)
