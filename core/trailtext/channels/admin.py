"""The provider behind `POST /admin/messages`. Replies wait in Redis for the request to collect."""

from collections.abc import Callable
from typing import cast

from redis import Redis

from trailtext.channels.provider import Refused
from trailtext.records.base import Value
from trailtext.records.message import Message
from trailtext.stores.commands import execute
from trailtext.stores.stacks import scope_key

KEY_NAME = "replies:"
NO_REQUEST = "Not sent: they have only come through the admin API."
_KEPT_S = 60


class Returned(Value):
    body: str
    map_url: str | None = None


class AdminApi:
    is_billed = False

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def send(self, message: Message, map_link: str | None, confirm: Callable[[], None]) -> str:
        """Sending a message again replaces it, so none is collected twice."""
        if message.turn_id is None:
            raise Refused(NO_REQUEST)
        confirm()
        key = _key(message.scope, message.turn_id)
        text = Returned(body=message.body, map_url=map_link).model_dump_json()
        execute(self._redis, [("HSET", key, message.id, text), ("EXPIRE", key, _KEPT_S)])
        return message.id

    def find_sent(self, message: Message) -> list[str]:
        is_held = self._redis.hexists(_key(message.scope, message.turn_id or ""), message.id)
        return [message.id] if is_held else []

    def collect(self, scope: str, turn_id: str) -> list[Returned]:
        """Take a turn's replies: the words, then the map."""
        key = _key(scope, turn_id)
        held = cast(list[str], execute(self._redis, [("HVALS", key), ("DEL", key)])[0])
        return sorted(map(Returned.model_validate_json, held), key=lambda one: bool(one.map_url))


def _key(scope: str, turn_id: str) -> str:
    return scope_key(scope, KEY_NAME + turn_id)
