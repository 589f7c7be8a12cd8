"""Finding and ending one sender's watches."""

from trailtext.records.base import now
from trailtext.records.watch import Ending, Watch, Watcher
from trailtext.stores.tables import Tables


def live_watches(tables: Tables, scope: str) -> list[Watch]:
    """Oldest first."""
    return [watch for watch in tables.watches.scan(scope=scope) if watch.is_live]


def end_watch(tables: Tables, watch: Watch, ending: Ending) -> None:
    def end(stored: Watch) -> bool:
        # A watch that was renewed since it was read has not expired.
        if stored.state != "active" or (ending == "expired" and stored.is_live):
            return False
        stored.state = ending
        return True

    tables.watches.update(watch.id, end)
    tables.watchers.update(watch.scope, Watcher.wake)


def end_watches(tables: Tables, scope: str, ending: Ending) -> None:
    for watch in tables.watches.scan(scope=scope):
        end_watch(tables, watch, ending)


def cut_short(tables: Tables, watch: Watch) -> None:
    """Make a watch expire now, so that its owner is told."""
    tables.watches.set(watch.id, ends_at=now())
    tables.watchers.update(watch.scope, Watcher.wake)
