"""Prometheus metrics. All come from Redis, so scrape one API process: each reports the whole."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from prometheus_client import generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.metrics_core import Metric
from prometheus_client.registry import Collector, CollectorRegistry
from prometheus_client.utils import floatToGoString

from trailtext.monitoring import incidents
from trailtext.monitoring.progress import progress
from trailtext.monitoring.vitals import FeedView, vitals
from trailtext.records.base import now
from trailtext.runtime import Runtime
from trailtext.stores import tallies
from trailtext.stores.tallies import Labels

_COUNTERS: dict[str, tuple[str, list[str]]] = {
    "turns": ("Turns ended, by who wrote the reply.", ["author"]),
    "reply_check_failures": ("Drafts of the model's that a template replaced.", []),
    "model_failures": ("Model runs that gave no draft, by HTTP status if any.", ["status"]),
    "model_tokens": ("Tokens used.", ["kind"]),
    "model_usd": ("What the model has cost, at the configured prices.", []),
    "jobs": ("Jobs ended.", ["kind", "outcome"]),
    "deliveries": ("Messages that reached each state, by Twilio's error code.", ["state", "code"]),
}
_HISTOGRAMS = {
    "turn_seconds": ("From a text's arrival until Twilio has its answer.", "author"),
    "job_seconds": ("How long a job's last start ran.", "kind"),
}


def exposition(runtime: Runtime) -> bytes:
    registry = CollectorRegistry()
    registry.register(_Stored(runtime))
    return generate_latest(registry)


class _Stored(Collector):
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def collect(self) -> Iterator[Metric]:
        yield from _gauges(self._runtime)
        counted = tallies.read(self._runtime.redis)
        for name, (meaning, labels) in _COUNTERS.items():
            counter = CounterMetricFamily(f"trailtext_{name}", meaning, labels=labels)
            for values, total in (counted[name] or ({} if labels else {(): 0})).items():
                counter.add_metric(values, total)
            yield counter
        for name, (meaning, label) in _HISTOGRAMS.items():
            yield _histogram(name, meaning, label, counted[name])


def _gauges(runtime: Runtime) -> Iterator[Metric]:
    state = vitals(runtime)
    feeds = [feed for feed in map(FeedView.of, runtime.tables.feeds.scan()) if feed.scheduled]
    ages = [(feed.id, feed.age_seconds) for feed in feeds if feed.age_seconds is not None]
    yield _gauge("feed_age_seconds", "Age of the data that is being told.", "feed", ages)
    fresh = [(feed.id, feed.condition == "fresh") for feed in feeds]
    yield _gauge("feed_fresh", "1 while a feed in use is fresh.", "feed", fresh)
    doubted = [(feed.id, feed.doubt is not None) for feed in feeds]
    yield _gauge("feed_doubted", "1 while a feed's replies are not believed.", "feed", doubted)
    bad = [(feed.id, sum(feed.bad_rows.values())) for feed in feeds]
    yield _gauge("feed_bad_rows", "Rows of the latest reply that had a fault.", "feed", bad)
    done = progress(runtime, now())
    ends = {"sweep": done.last_sweep, "refresh": done.last_refresh}
    stamps = [(work, at.timestamp()) for work, at in ends.items() if at]
    yield _gauge("last_finished_timestamp_seconds", "When it last finished.", "work", stamps)
    depths = [(queue.name, queue.depth) for queue in state.queues]
    yield _gauge("queue_depth", "Jobs that no worker has taken yet.", "queue", depths)
    workers = [(queue.name, queue.workers) for queue in state.queues]
    yield _gauge("workers", "Live workers.", "queue", workers)
    yield GaugeMetricFamily("trailtext_schedulers", "Live schedulers.", state.schedulers)
    waiting = list(state.inbox.items())
    yield _gauge("inbox_backlog", "Senders waiting for an answer.", "priority", waiting)
    spent = [(row.account, row.usd) for row in state.spend]
    yield _gauge("spend_today_usd", "Spend so far this UTC day.", "account", spent)
    budgets = [(row.account, row.budget_usd) for row in state.spend]
    yield _gauge("budget_usd", "The daily budget.", "account", budgets)
    wrong = [(incident.key, 1) for incident in incidents.current(runtime, now())]
    yield _gauge("incident", "1 for each thing that is wrong now.", "key", wrong)


def _gauge(name: str, meaning: str, label: str, rows: Sequence[tuple[str, float]]) -> Metric:
    gauge = GaugeMetricFamily(f"trailtext_{name}", meaning, labels=[label])
    for value, reading in rows:
        gauge.add_metric([value], reading)
    return gauge


def _histogram(name: str, meaning: str, label: str, counts: Mapping[Labels, float]) -> Metric:
    histogram = HistogramMetricFamily(f"trailtext_{name}", meaning, labels=[label])
    bounds = [floatToGoString(bound) for bound in tallies.BOUNDS_S]  # type: ignore[no-untyped-call]
    for value in dict.fromkeys(labels[0] for labels in counts):
        totals = itertools.accumulate(counts.get((value, str(n)), 0) for n in range(len(bounds)))
        histogram.add_metric([value], list(zip(bounds, totals, strict=True)), counts[value, "sum"])
    return histogram
