"""Snapshots that help to read a place, and that no answer should wait for or fail without."""

from collections.abc import Sequence

from trailtext.errors import Pending, Unavailable
from trailtext_workers.context import Context
from trailtext_workers.feeds import snapshots
from trailtext_workers.feeds.feed import Feed


def already_fetched(context: Context, feeds: Sequence[Feed]) -> list[snapshots.Snapshot]:
    held = {name for name, status in snapshots.statuses(context, feeds).items() if status.blob}
    ready = [feed for feed in feeds if feed.name in held]
    try:
        return list(snapshots.gather(context, ready).snapshots.values()) if ready else []
    except (Pending, Unavailable):
        return []
