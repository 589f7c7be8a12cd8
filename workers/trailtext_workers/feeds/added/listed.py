"""A source in the operator's TOML file: an ArcGIS layer, or GeoJSON or CSV at a URL or on disk."""

from typing import Any

import geopandas as gpd
import orjson
import pandas as pd

from trailtext.decoding import decode
from trailtext.errors import BadInput, Unavailable
from trailtext.geography.jurisdictions import codes_in
from trailtext.sources.added.base import EVERYWHERE
from trailtext.sources.added.listing import Listing, is_arcgis
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.feeds.added import listed_csv
from trailtext_workers.feeds.added.typed_dates import order_of, read_dates
from trailtext_workers.feeds.added.web import Requests
from trailtext_workers.feeds.geojson import features_of, labels, numbers, to_frame
from trailtext_workers.feeds.screening import FAULT

_UNSIGNED = "a longitude that lacks its minus sign"


def fetch(listing: Listing, context: Context) -> gpd.GeoDataFrame:
    features, fields = _features(listing, context), listing.fields
    raw = to_frame(features, fields.named)
    blank = pd.Series(None, index=raw.index, dtype=object)

    def column(field: str | None) -> "pd.Series[Any]":
        return raw[field] if field else blank

    is_in_us = set(listing.coverage) <= {"US", *codes_in("US")}
    order = order_of([column(fields.time), column(fields.ends)], is_in_us=is_in_us)
    observed = read_dates(column(fields.time), raw.geometry, order, is_end=False)
    ends = read_dates(column(fields.ends), raw.geometry, order, is_end=True)
    given_ids = labels(pd.Series([feature.get("id") for feature in features], dtype=object))
    columns = {
        "id": labels(column(fields.id)).fillna(given_ids),
        "name": labels(column(fields.name)).fillna(listing.title),
        "kind": listing.source_name,
        "status": labels(column(fields.status)),
        "issuer": listing.credit,
        "observed_at": observed.times,
        "ends_at": ends.times,
        FAULT: ends.faults.fillna(observed.faults).mask(_is_unsigned(listing, raw), _UNSIGNED),
    } | {field: _plain(raw[field]) for field in fields.keep}
    return gpd.GeoDataFrame(columns, geometry=raw.geometry)


def _is_unsigned(listing: Listing, raw: gpd.GeoDataFrame) -> "pd.Series[bool]":
    """In the operator's own file about North America, a place in Asia is a slip of typing."""
    is_local = listing.file is not None and EVERYWHERE not in listing.coverage
    return raw.bounds["minx"].between(52, 141) & is_local


def _features(listing: Listing, context: Context) -> list[Json]:
    web, headers = Requests(context), listing.headers_with(context.settings)
    if listing.file:
        try:
            return _parsed(decode(listing.file.read_bytes()), listing, listing.file.name)
        except OSError as error:
            raise Unavailable(f"{listing.file.name} could not be read: {error.strerror}.") from None
        except BadInput as error:
            raise Unavailable(f"{listing.file.name} could not be read. {error}") from None
    assert listing.url is not None
    if is_arcgis(listing.url):
        return web.features(listing.url, headers, listing.where)
    return _parsed(web.text(listing.url, headers), listing, "The service's reply")


def _parsed(text: str, listing: Listing, origin: str) -> list[Json]:
    """A spreadsheet's published address has no suffix, so the content tells the format."""
    opening = text.lstrip()[:1]
    if opening == "<":
        raise Unavailable(f"{origin} is a web page or XML, not GeoJSON or CSV.")
    if opening not in ("{", "["):
        return listed_csv.features(text, listing.fields, origin)
    try:
        return features_of(orjson.loads(text), origin)
    except orjson.JSONDecodeError as error:
        raise Unavailable(f"{origin} is broken or cut-off JSON, at line {error.lineno}.") from None


def _plain(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Numbers if they all are, so that a style can compare them, and text otherwise."""
    counts = numbers(column.where(column.map(type).isin([int, float])))
    return counts if counts.count() == column.count() else labels(column)
