"""When a watch ends, from a number of days or the name of its last day."""

import re
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from trailtext.errors import BadInput
from trailtext.queries.watches import MOST_DAYS
from trailtext.reading.keywords import words_of

_WEEKDAYS = ("mon lun", "tue mar", "wed mie", "thu jue", "fri vie", "sat sab", "sun dom")
_MONTHS = "jan/ene feb mar apr/abr may jun jul aug/ago sep oct nov dec/dic"
_DAYS_OFF = {"today": 0, "tonight": 0, "hoy": 0, "tomorrow": 1, "manana": 1}


def end_of(days: float, until: str | None, timezone: str, start: datetime) -> datetime:
    """A last day ends at 11:59pm at the place. No watch is longer than `MOST_DAYS`."""
    if until is None:
        return start + timedelta(days=min(days, MOST_DAYS))
    zone = ZoneInfo(timezone)
    today = start.astimezone(zone).date()
    try:
        last = _day(until, today)
    except (ValueError, OverflowError):
        raise BadInput('until: give a weekday or a date, such as "Aug 14".') from None
    if last < today:
        raise BadInput("until: that day has passed.")
    last = min(last, today + timedelta(days=MOST_DAYS))
    return max(datetime.combine(last, time(23, 59), zone), start).astimezone(UTC)


def _day(text: str, today: date) -> date:
    if written := re.search(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(written[0])
    words = words_of(text)
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    if numbers:
        # "martes 14 de agosto" has what could be two months, and the last is the one.
        months = [
            month
            for word in words
            for month, names in enumerate(_MONTHS.split(), start=1)
            if word[:3] in names.split("/")
        ]
        month, day = (months[-1], numbers[0]) if months else numbers[:2]
        this_year = date(today.year, month, day)
        return this_year if this_year >= today else date(today.year + 1, month, day)
    for word in words:
        if word in _DAYS_OFF:
            return today + timedelta(days=_DAYS_OFF[word])
    for weekday, names in enumerate(_WEEKDAYS):
        if any(word[:3] in names.split() for word in words):
            # On a Sunday, "until Sunday" errs on the side of watching too long.
            return today + timedelta(days=(weekday - today.weekday()) % 7 or 7)
    raise ValueError
