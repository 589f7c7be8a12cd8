"""Redis commands as values, so that several share one round trip and one write to disk."""

from collections.abc import Sequence
from typing import Any, TypeAlias, cast

import orjson
from redis import Redis
from redis.commands.core import Script

Command: TypeAlias = tuple[str | float, ...]

RUN_ALL = """
local function run_all(packed)
  local replies = {}
  for i, command in ipairs(cjson.decode(packed)) do replies[i] = redis.call(unpack(command)) end
  return replies
end
"""
"""Lua for a script that takes `packed` commands as an argument."""

# Given as bytes, a script needs no client until it is run.
_EXECUTE = Script(cast(Redis, None), f"{RUN_ALL} return run_all(ARGV[1])".encode())


def packed(commands: Sequence[Command]) -> bytes:
    # Lua would round a number to 14 digits.
    return orjson.dumps([[str(part) for part in command] for command in commands])


def execute(redis: Redis, commands: Sequence[Command]) -> list[Any]:
    """Run commands atomically, and return their raw replies. It costs less than a pipeline."""
    return cast(list[Any], _EXECUTE(args=[packed(commands)], client=redis)) if commands else []
