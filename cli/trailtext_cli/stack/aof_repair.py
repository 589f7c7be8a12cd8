"""Cutting a damaged tail, such as a power cut leaves, from Redis's append-only file."""

import os
import re
import subprocess
from pathlib import Path

from trailtext.errors import Misconfigured
from trailtext.records.base import now
from trailtext_cli.stack.binaries import find_server

_MOST_CUT_BYTES = 64 << 10
"""Not counting zeros. More than this is not one interrupted write, and holds accepted texts."""
_DAMAGE = re.compile(r"filename=(\S+\.incr\.aof), size=\d+, ok_up_to=(\d+),.* diff=[1-9]")


def repair(directory: Path) -> str | None:
    """Redis must be stopped. Returns what was cut, for the operator. A copy of it is kept."""
    manifest = directory / "appendonlydir" / "appendonly.aof.manifest"
    checker = find_server("redis-server").with_name("redis-check-aof")
    if not (manifest.exists() and checker.exists()):
        return None
    found = subprocess.run([checker, manifest], capture_output=True, text=True, errors="replace")
    damage = _DAMAGE.search(found.stdout)
    if damage is None:
        return None
    path, good_bytes = manifest.with_name(damage[1]), int(damage[2])
    with path.open("rb") as file:
        file.seek(good_bytes)
        tail = file.read()
    data_bytes = len(tail) - tail.count(0)
    is_last = path.name == manifest.read_text().splitlines()[-1].split()[1]
    if data_bytes > _MOST_CUT_BYTES or not is_last:
        raise Misconfigured(
            f"{path} is damaged at byte {good_bytes:,}, and records follow the damage. Restore a "
            f"backup, or give those records up with: {checker} --fix {manifest}"
        )
    what = "They were all zeros."
    if data_bytes:
        copy = directory / f"cut-{now():%Y%m%dT%H%M%S}.aof"
        copy.touch(0o600)
        copy.write_bytes(tail)
        what = f"They are kept in {copy}, which may hold a sender's text: delete it when done."
    os.truncate(path, good_bytes)
    return f"Cut {len(tail):,} damaged bytes from the end of {path}. {what}"
