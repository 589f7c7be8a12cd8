"""The service's own log lines, from the store that every process writes to."""

import time
from datetime import timedelta

import pandas as pd

from trailtext.locales import words
from trailtext.log_shipping import GATHER_S
from trailtext.records.base import now
from trailtext.records.gap import Gap
from trailtext.records.layer import Details
from trailtext.sources.log import Logs
from trailtext.stores.log_lines import LogLines
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.retrieved import Retrieved

_TEXTS = ("level", "process", "event", "message", "kind", "tool", "status", "job", "turn")


def retrieve(source: Logs, context: Context) -> Retrieved:
    retention_s, end = context.settings.retention_s, now()
    start = end - timedelta(minutes=source.minutes)
    store = LogLines(context.runtime.redis, retention_s)
    time.sleep(1.5 * GATHER_S)  # for the lines that other processes still hold
    lines = [line | {"message": _message(line)} for line in store.since(start)]
    rows = pd.DataFrame(lines, columns=["time", *_TEXTS, "seconds"])
    rows = rows.astype({"seconds": float} | dict.fromkeys(_TEXTS, "str"))
    rows["time"] = pd.to_datetime(rows["time"], utc=True, format="ISO8601")

    missing: list[Gap] = []
    if source.minutes * 60 > retention_s:
        days = f"{context.settings.retention_days:g}"
        missing.append(Gap(title=words("gap.old_lines", count=days)))
    if store.overflowed(start, routine=False):
        missing.append(Gap(title=words("gap.oldest_errors")))
    if store.overflowed(start, routine=True):
        missing.append(Gap(title=words("gap.oldest_routine")))
    return Retrieved(
        rows[rows["time"].between(start, end)].sort_values("time", kind="stable"),
        checked_at=end,
        missing=missing,
        details=Details(minutes=source.minutes),
    )


def _message(line: Json) -> str:
    """What happened, to what, and why: "feed failed (pct): host answered HTTP 503."."""
    subject = next((line[key] for key in ("feed", "tool", "source", "kind") if key in line), None)
    raised = " at ".join(line[key] for key in ("error", "raised_at") if key in line)
    why = raised or line.get("reason") or (f"code {line['code']}" if "code" in line else None)
    return f"{line.get('event', '')}{f' ({subject})' if subject else ''}{f': {why}' if why else ''}"
