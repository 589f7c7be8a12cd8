"""The key that turns phone numbers into scopes.

It is `TRAILTEXT_SECRET_KEY`, unless the stack has adopted a backup's key: an opt-out is only a
hash, so it cannot be moved to a new key. An adopted key is kept in Redis, where every process
finds it without a restart, masked so that it is of no use without the stack's own.
"""

import hashlib
import secrets
from typing import cast

from redis import Redis

from trailtext.settings import Settings

_SALT_BYTES = 16


def read(redis: Redis, settings: Settings) -> bytes:
    own = settings.secret("secret_key").encode()
    stored = bytes.fromhex(cast(str | None, redis.get(_slot(own))) or "")
    return _masked(stored[_SALT_BYTES:], own, stored[:_SALT_BYTES]) if stored else own


def adopt(redis: Redis, settings: Settings, key: bytes) -> None:
    own, salt = settings.secret("secret_key").encode(), secrets.token_bytes(_SALT_BYTES)
    redis.set(_slot(own), (salt + _masked(key, own, salt)).hex())


def _slot(own: bytes) -> str:
    """Named after the stack's key, so that an operator may later set the backup's key instead."""
    return f"hashkey:{hashlib.sha256(b'slot' + own).hexdigest()[:16]}"


def _masked(key: bytes, own: bytes, salt: bytes) -> bytes:
    """Its own inverse."""
    mask = hashlib.shake_256(salt + own).digest(len(key))
    return bytes(a ^ b for a, b in zip(key, mask, strict=True))
