"""Every table. Erasure, retention and the admin lists all work from this one list."""

from collections.abc import Iterator, Sequence
from typing import Any

from redis import Redis

from trailtext.records.closure import Closure
from trailtext.records.conversation import Conversation
from trailtext.records.feed import FeedStatus
from trailtext.records.job import Job
from trailtext.records.layer import Layer
from trailtext.records.map import Link, Map
from trailtext.records.message import Message
from trailtext.records.notice import Notice
from trailtext.records.trail import UploadedTrail
from trailtext.records.turn import Turn
from trailtext.records.watch import Watch, Watcher
from trailtext.sources.registry import BUILT_IN
from trailtext.stores.commands import RUN_ALL, Command, packed
from trailtext.stores.table import DELETE_ROW, Table, stored_json

# ARGV: the commands; the time from which turns stay; whether such a turn stops it all; then each
# table's holdings, beginning with the turns'.
_ERASE = f"""{DELETE_ROW}{RUN_ALL}
if ARGV[3] == '1' and redis.call('ZCOUNT', ARGV[4], ARGV[2], 'inf') > 0 then return end
for i = 4, #ARGV, 2 do
  local latest = i == 4 and '(' .. ARGV[2] or 'inf'
  for _, member in ipairs(redis.call('ZRANGEBYSCORE', ARGV[i], '-inf', latest)) do
    delete_row(ARGV[i + 1] .. member, member)
  end
end
run_all(ARGV[1])
"""


_STYLES = {source.name: source.style for source in BUILT_IN}


class _Layers(Table[Layer]):
    """A built-in source's own style would be most of a row, and the same in every row."""

    def text_of(self, record: Layer) -> str:
        is_usual = record.style == _STYLES.get(record.source)
        return stored_json(record, "style") if is_usual else stored_json(record)

    def parse(self, text: str) -> Layer:
        layer = super().parse(text)
        layer.style = layer.style or _STYLES.get(layer.source, [])
        return layer


class Tables:
    def __init__(self, redis: Redis) -> None:
        self.conversations = Table(redis, "conversation", Conversation, "device")
        self.turns = Table(redis, "turn", Turn, "state", "concern", "to_review")
        self.layers: Table[Layer] = _Layers(redis, "layer", Layer, "source", "status")
        self.maps = Table(redis, "map", Map)
        self.links = Table(redis, "link", Link)
        self.messages = Table(redis, "message", Message, "state", "turn_id", "sid")
        self.jobs = Table(redis, "job", Job, "state", "kind", "turn_id", "waiting_for")
        self.feeds = Table(redis, "feed", FeedStatus)
        self.closures = Table(redis, "closure", Closure)
        self.trails = Table(redis, "trail", UploadedTrail)
        self.watches = Table(redis, "watch", Watch, "state")
        self.watchers = Table(redis, "watcher", Watcher)
        self.notices = Table(redis, "notice", Notice)
        self._erase = redis.register_script(_ERASE)

    def __iter__(self) -> Iterator[Table[Any]]:
        return (table for table in vars(self).values() if isinstance(table, Table))

    def erase(
        self, scope: str, turns_before: float, only_if_idle: bool, then: Sequence[Command]
    ) -> None:
        """Atomically delete a scope's records, but for its turns from a time on.

        With `only_if_idle`, nothing is done if there is such a turn.
        """
        tables = [self.turns, *(table for table in self if table is not self.turns)]
        holdings = [name for table in tables for name in table.holdings(scope)]
        self._erase(args=[packed(then), repr(turns_before), int(only_if_idle), *holdings])
