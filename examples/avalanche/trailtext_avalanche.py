"""Avalanche.org's danger ratings, as a Trailtext plug-in."""

from datetime import UTC, datetime

from trailtext.plugins import (
    HazardKind,
    Json,
    PluginSource,
    Row,
    StyleLayer,
    WatchRule,
    Web,
    legend,
)

URL = "https://api.avalanche.org/v2/public/products/map-layer"

# The North American danger scale: English, Spanish and colour. No rating does not mean low.
SCALE = {
    0: ("danger not rated", "peligro sin evaluar", "#888888"),
    1: ("low danger", "peligro bajo", "#50b848"),
    2: ("moderate danger", "peligro moderado", "#fff200"),
    3: ("considerable danger", "peligro considerable", "#f7941e"),
    4: ("high danger", "peligro alto", "#ed1c24"),
    5: ("extreme danger", "peligro extremo", "#231f20"),
}
STATUSES = {en: {"en": en, "es": es} for en, es, _ in SCALE.values()} | {
    f"warning, {en}": {"en": f"WARNING, {en}", "es": f"AVISO, {es}"} for en, es, _ in SCALE.values()
}


class Avalanche(PluginSource):
    """Fetch today's avalanche danger ratings near a location, and put them on the stack."""

    name = "avalanche"
    title = {"en": "Avalanche forecasts", "es": "Pronósticos de avalanchas"}
    credit = "Avalanche.org"
    coverage = ["AK", "AZ", "CA", "CO", "ID", "MT", "NH", "NM", "NV", "OR", "UT", "WA", "WY"]
    never_empty = True  # Zones are listed all year.
    hazard = HazardKind(
        "avalanche",
        one={"en": "avalanche forecast", "es": "pronóstico de avalanchas"},
        many={"en": "avalanche forecasts", "es": "pronósticos de avalanchas"},
        cues={"en": ("avalanche", "avalanches", "avy"), "es": ("avalancha", "avalanchas", "alud")},
        check_miles=3,
        watch=WatchRule(within_miles=3, urgent_miles=None),
        minor_below=3,
        statuses=STATUSES,
        advice={"en": "Details: avalanche.org", "es": "Detalles: avalanche.org"},
    )
    style = [
        StyleLayer(
            id=f"danger-{level}",
            type="fill",
            filter=["in", ["get", "status"], ["literal", [en, f"warning, {en}"]]],
            paint={"fill-color": colour, "fill-opacity": 0.35},
            metadata=legend(f"Avalanche: {en}", f"Avalancha: {es}"),
        )
        for level, (en, es, colour) in SCALE.items()
    ]

    @classmethod
    def fetch(cls, web: Web) -> list[Json]:
        return web.features(URL)

    @classmethod
    def row(cls, record: Json) -> Row:
        zone = record["properties"]
        level = zone["danger_level"] if zone["danger_level"] in SCALE else 0
        # `warning` is there even when there is none, with a null product.
        is_warned = bool((zone.get("warning") or {}).get("product"))
        return Row(
            geometry=record["geometry"],
            id=record.get("id"),
            name=zone["name"],
            status="warning, " * is_warned + SCALE[level][0],
            severity=max(level, 4) + 0.5 if is_warned else level,
            issuer=zone["center_id"],
            observed_at=utc(zone["start_date"]),
            ends_at=utc(zone["end_date"]),
            ended=bool(zone.get("off_season")) and not level and not is_warned,
        )


def utc(text: str | None) -> datetime | None:
    """Dates carry no offset, and are UTC whatever the zone's `timezone` says."""
    if not text:
        return None
    moment = datetime.fromisoformat(text)
    return moment.replace(tzinfo=moment.tzinfo or UTC)
