"""A sender's keyed hash, and the two facts that outlive erasure under it: opted out, blocked."""

import hashlib
import hmac
from collections.abc import Sequence
from typing import Literal, TypeAlias, cast

import phonenumbers
from redis import Redis

from trailtext.errors import BadInput
from trailtext.settings import Settings
from trailtext.stores import hashkey
from trailtext.stores.commands import execute

Standing: TypeAlias = Literal["opted_out", "blocked"]


def normal_address(given: str, field: str | None = None) -> str:
    """A phone number in E.164 form. A channel prefix such as `whatsapp:` is kept."""
    channel, colon, number = given.strip().rpartition(":")
    try:
        parsed = phonenumbers.parse(number, "US")
    except phonenumbers.NumberParseException:
        parsed = None
    if parsed is None or not phonenumbers.is_possible_number(parsed):
        raise BadInput("That is not a phone number. Write it like +12025550101.", field=field)
    return channel + colon + phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)


def bare_number(address: str) -> str:
    """An address without its channel."""
    return address.rpartition(":")[2]


class Senders:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self._redis = redis
        self._settings = settings

    def scope(self, address: str) -> str:
        """The conversation ID for a number. Without the key it cannot be traced back."""
        return self.scopes([address])[0]

    def scopes(self, addresses: Sequence[str]) -> list[str]:
        key = hashkey.read(self._redis, self._settings)
        return [hmac.new(key, each.encode(), hashlib.sha256).hexdigest()[:24] for each in addresses]

    def standing(self, scope: str, address: str | None = None) -> Standing | None:
        """Why this sender gets no messages, if they get none.

        An opt-out is one conversation's. A block is kept under the bare number, and with an
        address it is found from any channel.
        """
        scopes = [scope, self.scope(bare_number(address))] if address else [scope]
        asked = [("SISMEMBER", "senders:blocked", each) for each in scopes]
        opted_out, *blocked = execute(
            self._redis, [("SISMEMBER", "senders:opted_out", scope), *asked]
        )
        return "blocked" if any(blocked) else "opted_out" if opted_out else None

    def mark(self, scope: str, standing: Standing) -> None:
        self._redis.sadd(f"senders:{standing}", scope)

    def unmark(self, scope: str, standing: Standing) -> None:
        self._redis.srem(f"senders:{standing}", scope)

    def marked(self, standing: Standing) -> list[str]:
        return sorted(cast(set[str], self._redis.smembers(f"senders:{standing}")))
