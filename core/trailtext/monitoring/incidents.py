"""What is wrong right now. Worked out afresh from the stores, so that every process agrees."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from trailtext.channels.providers import explain
from trailtext.errors import Misconfigured
from trailtext.geography.trails import home_trail
from trailtext.jobs.broker import QUEUES
from trailtext.monitoring import refusals
from trailtext.monitoring.progress import progress
from trailtext.records.message import Message
from trailtext.runtime import Runtime
from trailtext.stores import heartbeats, spend, tallies

_RECIPIENT_FAILURES = (
    "opted_out",
    "bad_number",
    "unreachable",
    "unexplained",
    "recipient_has_no_mms",
)
"""Out of range, opted out, a landline: normal, until it is most people."""
_MODEL_REFUSALS = {
    401: "refuses the API key",
    402: "wants payment",
    403: "does not allow this key the model",
    404: "does not know the model's name",
}
_MODEL_FAILURES = 5
_LATEST = 10
"""How many of the newest deliveries with an outcome are judged."""
_REPORT_WAIT = timedelta(minutes=2)
"""A message that has not failed by then has arrived: `sent` may be Twilio's last word."""
_LINGER = timedelta(minutes=15)
_STUCK = timedelta(minutes=5)


@dataclass(frozen=True)
class Incident:
    key: str
    """The same for as long as the fault is."""
    subject: str
    """A few words that name it, also once it is over."""
    detail: str
    patience_s: float = 0
    """How long it must last to be worth a text."""


def current(runtime: Runtime, at: datetime) -> list[Incident]:
    """Gravest first."""
    return [
        *_webhooks(runtime, at),
        *_deliveries(runtime, at),
        *_workers(runtime),
        *_timed_work(runtime, at),
        *_budgets(runtime),
        *_model(runtime),
        *_feeds(runtime, at),
        *_home_trail(runtime),
    ]


def _home_trail(runtime: Runtime) -> Iterator[Incident]:
    try:
        home_trail(runtime.settings.home_trail, runtime.tables.trails.scan())
    except Misconfigured as error:
        # A new service is started before its trail is uploaded.
        yield Incident("home-trail", "the home trail", str(error), patience_s=3600)


def _feeds(runtime: Runtime, at: datetime) -> Iterator[Incident]:
    for feed in runtime.tables.feeds.scan():
        age_s = feed.age_s(at)
        if not feed.scheduled or feed.health(at) == "fresh" or (age_s is None and not feed.error):
            continue
        if feed.doubt and not feed.error and not feed.is_due(at - _STUCK):
            if (at - feed.doubt.since).total_seconds() >= feed.doubt.routine_s:
                yield Incident(
                    f"feed:{feed.id}",
                    f"feed {feed.id}",
                    f"Feed {feed.id} ({feed.title}) is doubted. {feed.doubt.reason} "
                    "Replies use its last known data.",
                    # A source that is being rebuilt is whole again by the next refresh.
                    patience_s=1.5 * min(feed.refresh_s, 300),
                )
            continue
        age = "has no data" if age_s is None else f"is {_span(age_s)} old"
        # A failed refresh is tried again within a minute, and most are mended by that.
        blip = age_s is not None and age_s <= feed.stale_after_s
        yield Incident(
            f"feed:{feed.id}",
            f"feed {feed.id}",
            f"Feed {feed.id} ({feed.title}) {age}. {feed.error or 'It is not being refreshed.'}",
            patience_s=3 * min(feed.refresh_s, 300) if blip else min(feed.refresh_s, 60),
        )


def _webhooks(runtime: Runtime, at: datetime) -> Iterator[Incident]:
    if not (refused := refusals.read(runtime.redis)):
        return
    latest = runtime.tables.turns.page(_LATEST, None).items
    mended = any(turn.via and turn.created_at > refused.last_at for turn in latest)
    if at - refused.last_at < _LINGER or not mended:
        detail = (
            f"Webhooks are being refused ({refused.webhooks:,} so far), so texts are not arriving. "
            "Check TRAILTEXT_PUBLIC_URL and TWILIO_AUTH_TOKEN with: trailtext doctor --text"
        )
        yield Incident("webhooks", "refused webhooks", detail)


def _deliveries(runtime: Runtime, at: datetime) -> Iterator[Incident]:
    table = runtime.tables.messages

    def newest(state: str, before: datetime | None = None) -> list[Message]:
        cursor = f"{before.timestamp()}~" if before else None
        page = table.page(5 * _LATEST, cursor, state=state)
        # Were the operator's own texts counted, one that failed would prompt the next.
        return [message for message in page.items if message.purpose != "operator"]

    failed = newest("failed")
    settled = at - _REPORT_WAIT
    arrived = newest("delivered") + newest("sent", settled) + newest("queued", settled)

    def stands(failure: Message) -> bool:
        """Silence mends nothing. Only a later message of the same kind shows that it works."""
        alike = (m for m in arrived if m.map_id or not failure.map_id)
        mended = any(message.created_at > failure.created_at for message in alike)
        return at - failure.created_at < _LINGER or not mended

    grave = {m.error_code for m in failed if explain(m.error_code).kind == "setup" and stands(m)}
    for code in sorted(filter(None, grave)):
        detail = f"Deliveries are failing: {explain(code).cause} (error {code})."
        yield Incident(f"deliveries:{code}", f"deliveries (error {code})", detail)

    latest = sorted(failed + arrived, key=lambda message: message.created_at)[-_LATEST:]
    lost = [m for m in latest if m.state == "failed" and explain(m.error_code).kind != "setup"]
    ours = [m for m in lost if explain(m.error_code).kind not in _RECIPIENT_FAILURES]
    if len(ours) >= 3 or len({message.scope for message in lost}) >= _LATEST // 2:
        ((usual, _),) = Counter(message.error_code for message in lost).most_common(1)
        why = f", most with error {usual}" if usual else ""
        detail = f"Deliveries are failing: {len(lost)} of the last {len(latest)}{why}."
        yield Incident("deliveries", "deliveries", detail)

    unsent = newest("pending", at - _STUCK) + newest("sending", at - _STUCK)
    if stuck := [message for message in unsent if message.expires_at > at]:
        waited_s = (at - min(message.created_at for message in stuck)).total_seconds()
        detail = f"Messages have waited {_span(waited_s)} for the provider to take them."
        yield Incident("deliveries:stuck", "unsent messages", detail)


def _workers(runtime: Runtime) -> Iterator[Incident]:
    for queue in QUEUES:
        if not heartbeats.alive(runtime.redis, queue):
            detail = f"No {queue} worker is running."
            yield Incident(f"workers:{queue}", f"{queue} worker", detail, patience_s=180)


def _timed_work(runtime: Runtime, at: datetime) -> Iterator[Incident]:
    if not heartbeats.alive(runtime.redis, "scheduler"):
        detail = "No scheduler is running, so feeds are not refreshed and nobody is alerted."
        yield Incident("scheduler", "the scheduler", detail, patience_s=60)

    def lately(last: datetime | None) -> str:
        return f"for {_span((at - last).total_seconds())}" if last else "yet"

    done = progress(runtime, at)
    if done.sweeps_stalled:
        detail = f"No watch sweep has finished {lately(done.last_sweep)}, so nobody is alerted."
        yield Incident("sweeps", "watch sweeps", detail, patience_s=60)
    if done.refreshes_stalled:
        detail = f"No feed refresh has finished {lately(done.last_refresh)}."
        yield Incident("refreshes", "feed refreshes", detail, patience_s=60)


def _budgets(runtime: Runtime) -> Iterator[Incident]:
    sms_usd, model_usd = runtime.settings.daily_sms_usd, runtime.settings.daily_model_usd
    if spend.today(runtime.redis, "sms") >= sms_usd:
        detail = f"Today's SMS budget (${sms_usd:g}) is spent. Questions go unanswered."
        yield Incident("budget:sms", "SMS budget", detail)
    # A budget of nothing is a way to turn the model off.
    if 0 < model_usd <= spend.today(runtime.redis, "model"):
        detail = f"Today's model budget (${model_usd:g}) is spent. The keyword planner answers."
        yield Incident("budget:model", "model budget", detail)


def _model(runtime: Runtime) -> Iterator[Incident]:
    health = tallies.model_health(runtime.redis)
    if runtime.settings.anthropic_api_key is None:
        return
    if health.refusal:
        cause = f"Anthropic {_MODEL_REFUSALS[health.refusal]} (HTTP {health.refusal})."
    elif health.failures >= _MODEL_FAILURES:
        cause = f"The model has failed {health.failures} turns in a row."
    else:
        return
    yield Incident("model", "the model", f"{cause} The keyword planner answers.")


def _span(seconds: float) -> str:
    if seconds < 2 * 3600:
        return f"{seconds / 60:.0f} min"
    return f"{seconds / 3600:.0f} h" if seconds < 2 * 86400 else f"{seconds / 86400:.0f} days"
