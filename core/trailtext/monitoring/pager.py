"""Texts to the operator: one when incidents begin and one when they end, merged."""

from collections.abc import Sequence
from datetime import datetime, timedelta

import structlog
from pydantic import AwareDatetime

from trailtext.channels import gsm, outbox
from trailtext.errors import BadInput
from trailtext.jobs import job_id_for
from trailtext.monitoring import incidents
from trailtext.monitoring.incidents import Incident
from trailtext.records.base import Record, Value, now
from trailtext.records.message import Message
from trailtext.runtime import Runtime
from trailtext.stores.senders import normal_address
from trailtext.stores.table import Table

LIMIT = 459
"""Three SMS parts."""
_CHECK_S = 10
_LIFE = timedelta(hours=10)
"""The longest that Twilio holds a message. Each text carries its time."""
_LEDGER = "operator"

log = structlog.get_logger()


class PagedIncident(Value):
    subject: str
    since: AwareDatetime
    told: bool = False
    clear_since: AwareDatetime | None = None


class Ledger(Record):
    """Deciding on a text and noting it are one write, so that of two schedulers one sends it."""

    entries: dict[str, PagedIncident] = {}
    texted_at: AwareDatetime | None = None
    owed: str | None = None
    """The latest text, until it is known to be in the outbox."""


def check_if_due(runtime: Runtime) -> None:
    """Runs in the scheduler and the API, not as a job, as a dead worker is a thing to report."""
    interval_s = min(_CHECK_S, runtime.settings.feed_refresh_s)
    if runtime.redis.set("schedule:pager", 1, nx=True, px=max(1, int(interval_s * 1000))):
        check(runtime, now())


def check(runtime: Runtime, at: datetime) -> None:
    settings = runtime.settings
    if not (settings.operator_number and settings.has_twilio):
        return
    try:
        address = normal_address(settings.operator_number)
    except BadInput:
        log.error("TRAILTEXT_OPERATOR_NUMBER is not a phone number")
        return
    found = incidents.current(runtime, at)
    quiet = timedelta(seconds=min(settings.feed_refresh_s, 300))
    stamp = f"{'SAMPLE ' if settings.sample else ''}Trailtext {at:%H:%M} UTC:"

    def review(ledger: Ledger) -> None:
        if ledger.owed is None and (words := _review(ledger, found, at, quiet)):
            ledger.owed, ledger.texted_at = f"{stamp} {words}", at

    table = Table(runtime.redis, "ledger", Ledger)
    table.create(Ledger(id=_LEDGER))
    ledger = table.update(_LEDGER, review)
    if ledger and ledger.owed and ledger.texted_at:
        message = Message(
            id=job_id_for("operator", ledger.texted_at.isoformat()),
            scope=runtime.senders.scope(address),
            address=address,
            body=ledger.owed,
            purpose="operator",
            expires_at=ledger.texted_at + _LIFE,
        )
        outbox.post(runtime, [message])

        def settle(stored: Ledger) -> None:
            if stored.texted_at == ledger.texted_at:
                stored.owed = None

        table.update(_LEDGER, settle)
        log.info("operator texted", incidents=[incident.key for incident in found])


def _review(ledger: Ledger, found: Sequence[Incident], at: datetime, quiet: timedelta) -> str:
    """Bring the ledger up to date, and return what to say, if anything.

    A fault is over once it has stayed away for `quiet`, so one that flaps is one incident.
    """
    entries, present = ledger.entries, {incident.key for incident in found}
    for incident in found:
        entry = entries.setdefault(incident.key, PagedIncident(subject=incident.subject, since=at))
        entry.clear_since = None
    for key in entries.keys() - present:
        if entries[key].told:
            entries[key].clear_since = entries[key].clear_since or at
        else:
            del entries[key]

    untold = [incident for incident in found if not entries[incident.key].told]
    due = [i for i in untold if (at - entries[i.key].since).total_seconds() >= i.patience_s]
    over = [key for key, e in entries.items() if e.clear_since and at - e.clear_since >= quiet]
    rested = ledger.texted_at is None or at - ledger.texted_at >= quiet
    if not (any(incident.patience_s == 0 for incident in due) or (rested and (due or over))):
        return ""
    # One outage takes feeds down one by one, so those that are not yet due go in the same text.
    begun = untold if any(incident.patience_s for incident in due) else due
    for incident in begun:
        entries[incident.key].told = True
    return _words(begun, sorted(entries.pop(key).subject for key in over))


def _words(begun: Sequence[Incident], mended: Sequence[str]) -> str:
    """As many in full as fit, and the rest by name or by number."""
    room = LIMIT - len("SAMPLE Trailtext 00:00 UTC: ")
    for full in range(len(begun), -1, -1):
        for named in (len(begun) + len(mended), 6, 3, 0):
            parts = [incident.detail for incident in begun[:full]]
            if rest := [incident.subject for incident in begun[full:]]:
                parts.append(f"{'Also failing' if full else 'Failing'}: {_listed(rest, named)}.")
            if mended:
                parts.append(f"Recovered: {_listed(mended, named)}.")
            words = gsm.plain(" ".join(parts))
            if gsm.length(words) <= room and (named or full <= 1):
                return words
    return words


def _listed(subjects: Sequence[str], named: int) -> str:
    left = len(subjects) - named
    return ", ".join([*subjects[:named], *([f"{left} more in the console"] if left > 0 else [])])
