"""Every table. Erasure, retention and the admin lists all work from this one list."""

from collections.abc import Iterator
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
from trailtext.stores.table import Table


class Tables:
    def __init__(self, redis: Redis) -> None:
        self.conversations = Table(redis, "conversation", Conversation, "device")
        self.turns = Table(redis, "turn", Turn, "state")
        self.layers = Table(redis, "layer", Layer, "source", "status")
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

    def __iter__(self) -> Iterator[Table[Any]]:
        return iter(vars(self).values())
