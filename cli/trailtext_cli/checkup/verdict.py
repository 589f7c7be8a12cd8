"""The outcome of one check, and how to mend each kind of fault."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from trailtext.errors import TrailtextError
from trailtext.records.base import now

_MENDS = (
    (r"limiting our requests", "A quota is used up. Try again later, or use a key of your own."),
    (r"TRAILTEXT_\w+_KEY", "Correct that key, or unset it."),
    (r"could not be reached", "Check this machine's DNS, firewall and HTTPS_PROXY."),
    (r"was silent|too long", "Try again. On a slow line, raise TRAILTEXT_FEED_TIMEOUT_S."),
    (r"429|transactions", "A quota is used up, perhaps by others who share it. Try again later."),
    (r"40[136]\b|49[89]", "The service refused us. Check its key, and set TRAILTEXT_CONTACT."),
    (
        r"no longer|HTTP 4|error 400|renamed|not be read|no shapes|longitude|neither",
        "The service has changed or moved. Upgrade Trailtext; for a source of your own, correct "
        "TRAILTEXT_SOURCES_FILE.",
    ),
    (r"web page", "If every service sends one, a proxy or sign-in page is in the way."),
)


@dataclass(frozen=True)
class CheckResult:
    level: Literal["ok", "warn", "FAIL"]
    found: str
    mend: str | None = None


@dataclass(frozen=True)
class Probe:
    name: str
    attempt: Callable[[], CheckResult]

    def run(self) -> CheckResult:
        try:
            return self.attempt()
        except TrailtextError as error:
            return failure(str(error))
        except Exception as error:
            # Its text may hold a URL, and so a key.
            return failure(f"Its reply could not be read ({type(error).__name__}).")


def failure(reason: str) -> CheckResult:
    theirs = "The fault is at the service, and usually passes. Try again later."
    return CheckResult("FAIL", reason, next((m for p, m in _MENDS if re.search(p, reason)), theirs))


def age(moment: datetime) -> str:
    minutes = max((now() - moment).total_seconds() / 60, 0)
    if minutes < 120:
        return f"{minutes:.0f} min old"
    return f"{minutes / 60:.0f} h old" if minutes < 48 * 60 else f"{minutes / 1440:.0f} days old"
