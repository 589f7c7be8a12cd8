"""The provider behind `POST /admin/messages`. Replies wait in Redis for the request to collect."""

from collections.abc import Callable
from typing import cast

from redis import Redis

from trailtext.channels.provider import Refused
from trailtext.records.message import Message
from trailtext.stores.commands import execute
from trailtext.stores.stacks import scope_key

KEY_NAME = "replies:"
NO_REQUEST = "Not sent: they have only come through the admin API."
_KEPT_S = 60


class AdminApi:
    is_billed = False

    def __init__(self, redis: Redis) -> None:
        self._redis = redis

    def send(self, message: Message, confirm: Callable[[], None]) -> str:
        """Sending a message again replaces it, so none is collected twice."""
        if message.turn_id is None:
            raise Refused(NO_REQUEST)
        confirm()
        key = _key(message.scope, message.turn_id)
        storing = ("HSET", key, message.id, message.model_dump_json())
        execute(self._redis, [storing, ("EXPIRE", key, _KEPT_S)])
        return message.id

    def find_sent(self, message: Message) -> list[str]:
        is_held = self._redis.hexists(_key(message.scope, message.turn_id or ""), message.id)
        return [message.id] if is_held else []

    def collect(self, scope: str, turn_id: str) -> list[Message]:
        """Take a turn's replies: the words, then the map."""
        key = _key(scope, turn_id)
        held = cast(list[str], execute(self._redis, [("HVALS", key), ("DEL", key)])[0])
        return sorted(map(Message.model_validate_json, held), key=lambda m: m.map_id is not None)


def _key(scope: str, turn_id: str) -> str:
    return scope_key(scope, KEY_NAME + turn_id)
