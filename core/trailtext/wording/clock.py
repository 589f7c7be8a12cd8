"""Times as people read them. A text may be read hours late, so these are clock times."""

from datetime import datetime
from zoneinfo import ZoneInfo

from trailtext.types import Language

_MONTHS: dict[Language, str] = {
    "en": "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "es": "ene feb mar abr may jun jul ago sep oct nov dic",
}


def day(moment: datetime, timezone: str, language: Language = "en") -> str:
    """The local date: "Jun 26", or "26 jun"."""
    local = moment.astimezone(ZoneInfo(timezone))
    month = _MONTHS[language].split()[local.month - 1]
    return f"{month} {local.day}" if language == "en" else f"{local.day} {month}"


def clock(
    moment: datetime, timezone: str, language: Language = "en", *, now: datetime | None = None
) -> str:
    """The local time: "Jun 26 2:10pm PDT". Given `now`, today's date is left out."""
    zone = ZoneInfo(timezone)
    local = moment.astimezone(zone)
    minutes = f":{local.minute:02}" if local.minute else ""
    time = f"{local.hour % 12 or 12}{minutes}{'am' if local.hour < 12 else 'pm'} {local.tzname()}"
    if now is not None and now.astimezone(zone).date() == local.date():
        return time
    return f"{day(moment, timezone, language)} {time}"
