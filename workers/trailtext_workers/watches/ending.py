"""When a watch ends, from a number of days or the name of its last day."""

import re
from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from babel.dates import get_day_names, get_month_names

from trailtext import locales
from trailtext.errors import BadInput
from trailtext.queries.watches import MOST_DAYS
from trailtext.reading.keywords import words_of

_DAYS_OFF = {"watch.cues.today": 0, "watch.cues.tomorrow": 1}


def end_of(days: float, until: str | None, timezone: str, start: datetime) -> datetime:
    """A last day ends at 11:59pm at the place. No watch is longer than `MOST_DAYS`."""
    if until is None:
        return start + timedelta(days=min(days, MOST_DAYS))
    zone = ZoneInfo(timezone)
    today = start.astimezone(zone).date()
    try:
        last = _day(until, today)
    except (ValueError, OverflowError):
        raise _refusal('until: give a weekday or a date, such as "Aug 14".') from None
    if last < today:
        raise _refusal("until: that day has passed.")
    last = min(last, today + timedelta(days=MOST_DAYS))
    return max(datetime.combine(last, time(23, 59), zone), start).astimezone(UTC)


def _refusal(message: str) -> BadInput:
    return BadInput(message).told_as(locales.words("watch.refused.bad_end"))


def _day(text: str, today: date) -> date:
    if written := re.search(r"\d{4}-\d\d-\d\d", text):
        return date.fromisoformat(written[0])
    words = words_of(text)
    if numbers := [int(number) for number in re.findall(r"\d+", text)]:
        # "martes 14 de agosto" has what could be two months, and the last is the one.
        months = _named(words, get_month_names)
        month, day = (months[-1], numbers[0]) if months else numbers[:2]
        this_year = date(today.year, month, day)
        return this_year if this_year >= today else date(today.year + 1, month, day)
    for key, days in _DAYS_OFF.items():
        if set(words) & set(words_of(" ".join(locales.words(key).values()))):
            return today + timedelta(days=days)
    if weekdays := _named(words, get_day_names):
        # On a Sunday, "until Sunday" errs on the side of watching too long.
        return today + timedelta(days=(weekdays[0] - today.weekday()) % 7 or 7)
    raise ValueError


def _named(words: list[str], names_in: Callable[..., Mapping[int, str]]) -> list[int]:
    """The number of each month or weekday that a word begins, in any of our languages."""
    names = [
        ("".join(words_of(name)), number)
        for language in locales.LANGUAGES
        for number, name in names_in("wide", locale=language).items()
    ]
    return [n for word in words if len(word) >= 3 for name, n in names if name.startswith(word)]
