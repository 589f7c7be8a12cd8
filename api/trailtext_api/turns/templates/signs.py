"""How to tell that a model's draft already says something."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import TypeAlias
from zoneinfo import ZoneInfo

from anyascii import anyascii

from trailtext.locales.clock import day
from trailtext.wording.voice import Voice

Sign: TypeAlias = Callable[[str], object]

CANNOT = (
    r"(?:can.?t|cannot|could ?n.?t|could not|unable|not (?:able|available|checked|cover)"
    r"|unavailable"
    r"|no (?:\w+ )?(?:data|information|coverage)|outside|no (?:se )?pu[de]|sin datos|no cubr|fuera)"
)
NOT_ALL_CLEAR = r"n.?t an all.clear|no (?:significa|quiere decir|garantiza|descarta)"


def never(draft: str) -> bool:
    return False


def words(*patterns: str) -> Sign:
    """Each pattern is found somewhere in it."""
    return lambda draft: all(re.search(pattern, anyascii(draft), re.I) for pattern in patterns)


def opening(pattern: str) -> Sign:
    """It is in the first sentence."""
    return lambda draft: words(pattern)(re.split(r"(?<=[.!?])\s", draft)[0])


def time(moment: datetime | None, voice: Voice) -> Sign:
    """The hour is given, and the date too unless it is today's. Days later, the date is enough."""
    if moment is None:
        return words()
    local = moment.astimezone(ZoneInfo(voice.timezone))
    half = "a" if local.hour < 12 else "p"
    hour = rf"\b{local.hour % 12 or 12}(?::\d\d)? ?{half}\.?m|\b0?{local.hour}:{local.minute:02}\b"
    date = "|".join(day(moment, voice.timezone, language) for language in ("en", "es"))
    if (voice.now - moment).days >= 2:
        return words(date)
    is_today = voice.now.astimezone(local.tzinfo).date() == local.date()
    return words(hour) if is_today else words(hour, f"{date}|yesterday|last night|ayer|anoche")


def both(*signs: Sign) -> Sign:
    return lambda draft: all(sign(draft) for sign in signs)
