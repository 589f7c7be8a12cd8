"""The refresh queue: timed work, kept apart so that a stalled feed never holds up an answer."""

from trailtext import retention
from trailtext.errors import NotFound
from trailtext.jobs import Handler
from trailtext.records.job import Job, RefreshJob
from trailtext.runtime import Runtime
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.registry import feeds
from trailtext_workers.watches.notices import announce
from trailtext_workers.watches.sweep import sweep


def prepare() -> None:
    """Nothing is costly to load."""


def handlers(runtime: Runtime) -> dict[str, Handler]:
    context = Context.open(runtime)
    known = feeds(runtime.settings)

    def refresh(job: Job) -> None:
        name = job.payload_as(RefreshJob).feed
        if name not in known:
            raise NotFound("This worker knows no such feed.")
        snapshots.refresh(context.of(job), known[name])

    return {
        "enrol": lambda _: snapshots.enrol(runtime, known.values()),
        "refresh": refresh,
        "expire": lambda _: retention.sweep(runtime),
        "watch": lambda job: sweep(context.of(job)),
        "announce": lambda job: announce(runtime, job),
    }
