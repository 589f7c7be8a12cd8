"""Forecasts, air and smoke in a sentence. Each function gives its forms from long to short."""

import re
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from babel.dates import format_date

from trailtext import locales
from trailtext.queries.air_quality import AirQuality
from trailtext.queries.forecast import Period
from trailtext.statements.hazards import translated
from trailtext.statements.names import harmless
from trailtext.statements.voice import Voice, aside, sentence

_SKIES = {
    "thunder|t-storm": "storms",
    "snow": "snow",
    "rain|shower|drizzle": "rain",
    "smoke|haze": "haze",
    "fog": "fog",
    "partly": "some_cloud",
    "cloud": "cloud",
    "sunny": "sun",
    "clear": "clear",
}
"""The forecaster writes in English. Other readers get the gist, the worst weather first."""
_WET = re.compile(r"(?i)thunder|storm|lightning|snow|flurr|sleet|hail|rain|shower|drizzle|sprinkle")


def period(part: Period, voice: Voice) -> list[str]:
    figures = []
    if (degrees := part.temperature_f) is not None:
        shown = f"{(degrees - 32) / 1.8:.0f}C" if voice.units == "km" else f"{degrees}F"
        figures.append(voice.say("weather.high" if part.daytime else "weather.low", degrees=shown))
    if wind := speeds(part, voice):
        key = "weather.wind_from" if part.wind_from else "weather.wind"
        origin = part.wind_from and voice.compass(part.wind_from)
        figures += [voice.say(key, direction=origin, speed=wind[0]), *wind[1:]]
    sky = (harmless(part.summary, 45) or "").lower()
    if voice.language != locales.ENGLISH:
        gists = (gist for pattern, gist in _SKIES.items() if re.search(pattern, sky))
        sky = next((voice.say(f"weather.sky.{gist}") for gist in gists), "")
    chance = part.precipitation_percent
    wet = voice.say("weather.precipitation", percent=chance) if chance else ""
    return [
        sentence(f"{when(part, voice)}: {', '.join(filter(None, parts))}")
        for parts in ([sky, *figures, wet], [sky, *figures])
    ]


def is_wet(part: Period) -> bool:
    return bool(part.precipitation_percent or _WET.search(part.summary))


def wind_alone(part: Period, voice: Voice) -> list[str]:
    """For a message with no room for the rest of a period."""
    key = "weather.wind_from" if part.wind_from else "weather.wind"
    origin = part.wind_from and voice.compass(part.wind_from)
    winds = [voice.say(key, direction=origin, speed=speed) for speed in speeds(part, voice)[:1]]
    return [sentence(f"{when(part, voice)}: {wind}") for wind in winds]


def air_alone(quality: AirQuality, voice: Voice) -> list[str]:
    """Only a fresh reading of smoke can go without its cautions."""
    if quality.stale or quality.estimate or not quality.has_pm25:
        return []
    category = translated("air.category", quality.category, voice).lower()
    time = voice.time(quality.observed_at)
    return [voice.say("air.squeezed", aqi=quality.aqi, category=category, time=time)]


def speeds(part: Period, voice: Voice) -> list[str]:
    """The wind's, then its gusts'."""
    if not part.wind_mph:
        return []
    gusts = [voice.say("weather.gusts", speed=voice.speed(part.gust_mph))] if part.gust_mph else []
    return [voice.speed(*part.wind_mph), *gusts]


def day_of(part: Period, voice: Voice) -> date:
    """A night belongs to the day on which it began, even when it is read after midnight."""
    return (part.ends_at - timedelta(hours=12)).astimezone(ZoneInfo(voice.timezone)).date()


def days_off(part: Period, voice: Voice) -> int:
    return max(
        (day_of(part, voice) - voice.now.astimezone(ZoneInfo(voice.timezone)).date()).days, 0
    )


def when(part: Period, voice: Voice) -> str:
    days = ("today", "tomorrow", "later")[min(days_off(part, voice), 2)]
    weekday = format_date(day_of(part, voice), "EEEE", locale=voice.language)
    return voice.say(f"weather.{days}{'' if part.daytime else '_night'}", weekday=weekday)


def air(quality: AirQuality, voice: Voice) -> list[str]:
    category = translated("air.category", quality.category, voice).lower()
    key = "air.reading" if quality.has_pm25 else "air.without_smoke"
    head = voice.say(key, aqi=quality.aqi, category=category)
    if (smoke_aqi := quality.smoke_aqi) is not None:
        key = "air.all_smoke" if smoke_aqi == quality.aqi else "air.some_smoke"
        head = voice.say(key, air=head, aqi=smoke_aqi)
    site = harmless(quality.site) or voice.say("air.nearest")
    long, short = voice.forms("air.estimate" if quality.estimate else "air.monitor", site=site)
    if quality.site_miles is not None:
        lies = voice.away(quality.site_miles, quality.site_direction)
        long = short = f"{long} {lies}"
    time = voice.time(quality.observed_at)
    credit = harmless(quality.credit, 60) or quality.credit.rpartition(", ")[2]
    credit = credit if quality.estimate else voice.say("air.preliminary", credit=credit)
    old = voice.say("caution.last_known_tag") if quality.stale else None
    return [f"{head}{aside(long, time, old, credit)}.", f"{head}{aside(short, time, old)}."]


def smoke(density: str, seen_at: datetime | None, voice: Voice) -> list[str]:
    key = f"smoke.{density.lower()}"
    when = aside(voice.time(seen_at) if seen_at else None)
    if key == "smoke.none":
        return [voice.say(key, when=when)]
    return voice.forms("smoke.overhead", smoke=translated("smoke", density, voice), when=when)
