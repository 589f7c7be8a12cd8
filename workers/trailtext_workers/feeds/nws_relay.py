"""The few local officials' messages that the National Weather Service relays."""

import geopandas as gpd

from trailtext.locales import words
from trailtext_workers.context import Context
from trailtext_workers.feeds import cap, nws_alerts
from trailtext_workers.feeds.feed import Feed
from trailtext_workers.feeds.geojson import shape_of

_CODES = {event.lower(): code for code, event in cap.EVENTS.items()}


def fetch(context: Context) -> gpd.GeoDataFrame:
    """For the nation, since a message that names only its county is found by no point or zone."""
    alerts = nws_alerts.active(context.http, event=",".join(cap.EVENTS.values()))
    return cap.rows([_message(context, alert) for alert in alerts if alert.status == "Actual"])


def _message(context: Context, alert: nws_alerts.WeatherAlert) -> cap.CapMessage:
    known = [code for code in alert.event_code.same if code in cap.EVENTS]
    language = (alert.language or "en").partition("-")[0].lower()
    prose = " ".join(dict.fromkeys(filter(None, (alert.description, alert.instruction))))
    long, short = alert.parameters.long_text, alert.parameters.short_text
    text = next(filter(None, [*long, prose, *short]), alert.headline)
    message = cap.CapMessage(
        id=alert.id or None,
        code=known[0] if known else _CODES.get(alert.event.lower()),
        is_cancellation=alert.message_type == "Cancel",
        sender_name=alert.sender_name,
        sent=alert.sent.isoformat() if alert.sent else None,
        expires=alert.expires.isoformat() if alert.expires else None,
        replaces=[each.identifier for each in alert.references if each.identifier]
        if alert.message_type in ("Update", "Cancel")
        else [],
        headline=alert.headline,
        texts={language: text} if text else {},
        short_texts={language: short[0]} if short else {},
        shapes=list(filter(None, [shape_of(alert.geometry)])),
        counties=alert.geocode.same,
    )
    if message.is_ours and not (message.shapes or message.counties):
        message.shapes = list(nws_alerts.outline(context, [alert]).geometry.dropna())
    return message


RELAY = Feed("nws-messages", words("feed.nws_messages"), fetch, patience_s=2, expect=cap.KEPT)
