"""Times as people read them. A text may be read hours late, so these are clock times."""

from datetime import datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from babel.dates import format_date, format_time

from trailtext.locales import ENGLISH, say
from trailtext.types import Language

_OBVIOUS = timedelta(days=60)
"""A date this near needs no year, even across New Year."""


@lru_cache(maxsize=256)
def day(
    moment: datetime, timezone: str, language: Language = ENGLISH, *, now: datetime | None = None
) -> str:
    """The local date: "Jun 26". Given `now`, it has its year unless that is obvious."""
    local = moment.astimezone(ZoneInfo(timezone))
    needs_year = now is not None and now.year != local.year and abs(now - moment) > _OBVIOUS
    pattern = say("format.date_with_year" if needs_year else "format.date", language)
    return format_date(local.date(), pattern, locale=language)


@lru_cache(maxsize=256)
def clock(
    moment: datetime, timezone: str, language: Language = ENGLISH, *, now: datetime | None = None
) -> str:
    """The local time: "Jun 26 2:10pm PDT". Given `now`, today's date is left out."""
    zone = ZoneInfo(timezone)
    local = moment.astimezone(zone)
    key = f"format.{'am' if local.hour < 12 else 'pm'}{'' if local.minute else '_on_the_hour'}"
    time = f"{format_time(local.time(), say(key, language), locale=language)} {local.tzname()}"
    if now is not None and now.astimezone(zone).date() == local.date():
        return time
    return f"{day(moment, timezone, language, now=now)} {time}"
