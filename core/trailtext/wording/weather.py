"""Forecasts, air and smoke in a sentence. Each function gives its forms, shortest first."""

import re
from datetime import timedelta
from zoneinfo import ZoneInfo

from trailtext.locales.clock import day
from trailtext.queries.air_quality import AirQuality
from trailtext.queries.forecast import Period
from trailtext.types import KM_PER_MILE
from trailtext.wording.names import harmless
from trailtext.wording.voice import Voice, sentence

_SPANISH_SKIES = {
    "thunder|t-storm": "posibles tormentas",
    "snow": "posible nieve",
    "rain|shower|drizzle": "posible lluvia",
    "smoke|haze": "humo o bruma",
    "fog": "niebla",
    "partly": "algo nublado",
    "cloud": "nublado",
    "sunny": "soleado",
    "clear": "despejado",
}
_SPANISH_AIR = {
    "Good": "buena",
    "Moderate": "moderada",
    "Unhealthy for Sensitive Groups": "dañina para grupos sensibles",
    "Unhealthy": "dañina",
    "Very Unhealthy": "muy dañina",
    "Hazardous": "peligrosa",
}
_SPANISH_SMOKE = {"Light": "ligero", "Medium": "medio", "Heavy": "denso"}


def period(part: Period, voice: Voice) -> list[str]:
    metric, figures = voice.units == "km", []
    if part.temperature_f is not None:
        degrees = f"{(part.temperature_f - 32) / 1.8:.0f}C" if metric else f"{part.temperature_f}F"
        extreme = voice.say("high", "máx") if part.daytime else voice.say("low", "mín")
        figures.append(f"{extreme} {degrees}")
    if part.wind_mph:
        scale, unit = (KM_PER_MILE, "km/h") if metric else (1, "mph")
        speeds = "-".join(f"{mph * scale:.0f}" for mph in sorted(set(part.wind_mph)))
        origin = part.wind_from and f"{voice.say('from', 'del')} {voice.compass(part.wind_from)} "
        figures.append(f"{voice.say('wind', 'viento')} {origin or ''}{speeds}{unit}")
        if part.gust_mph:
            figures.append(f"{voice.say('gusts', 'rachas')} {part.gust_mph * scale:.0f}")
    sky = harmless(part.summary, 45) or ""
    spanish = (es for en, es in _SPANISH_SKIES.items() if re.search(en, sky, re.I))
    sky = voice.say(sky.lower(), next(spanish, ""))
    chance = part.precipitation_percent
    wet = f"{chance}% {voice.say('precip', 'de precip')}" if chance else ""
    return [
        sentence(f"{_when(part, voice)}: {', '.join(filter(None, parts))}")
        for parts in (figures or [sky], [sky, *figures], [sky, *figures, wet])
    ]


def air(quality: AirQuality, voice: Voice) -> list[str]:
    category = voice.say(quality.category.lower(), _SPANISH_AIR.get(quality.category, ""))
    head = f"{voice.say('Air', 'Calidad del aire')}: AQI {quality.aqi}, {category}"
    when = voice.time(quality.observed_at)
    if quality.estimate:
        short = voice.say("estimate", "estimado")
        full = voice.say("a model's estimate, which lags new smoke", "estimado por un modelo")
    else:
        short, site = "monitor", harmless(quality.site)
        full = voice.say(f"{site or 'nearest'} monitor", f"monitor {site or 'más cercano'}")
    return [f"{head} ({short}, {when}).", f"{head} ({full}, {when}, {quality.credit})."]


def smoke(density: str, when: str | None, voice: Voice) -> list[str]:
    seen = f" ({when})" if when else ""
    if density in _SPANISH_SMOKE:
        head = voice.say(f"{density} smoke overhead", f"Humo {_SPANISH_SMOKE[density]} en el cielo")
        caveat = voice.say("maybe not at ground level", "quizá no a nivel del suelo")
        return [f"{head}{seen}.", f"{head}{seen}, {caveat}."]
    return [voice.say(f"No smoke plume mapped overhead{seen}.", f"Sin humo mapeado{seen}.")]


def _when(part: Period, voice: Voice) -> str:
    zone = ZoneInfo(voice.timezone)
    # A night belongs to the day on which it began, even when it is first read after midnight.
    date = (part.ends_at - timedelta(hours=12)).astimezone(zone).date()
    days = (date - voice.now.astimezone(zone).date()).days
    if days <= 0:
        return voice.say("today", "hoy") if part.daytime else voice.say("tonight", "esta noche")
    if days == 1:
        name = voice.say("tomorrow", "mañana")
    else:
        name = day(part.starts_at, voice.timezone, voice.language)
    return name if part.daytime else voice.say(f"{name} night", f"{name} de noche")
