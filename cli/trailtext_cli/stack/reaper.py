"""Kills the stack's processes if the launcher dies without stopping them.

The launcher writes the running process groups to stdin, one line for each change. However the
launcher ends, the kernel closes that pipe. Run as a script; it needs only the standard library.
"""

import contextlib
import os
import signal
import sys


def main() -> None:
    groups: list[str] = []
    for line in sys.stdin:
        groups = line.split()
    for group in groups:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(int(group), signal.SIGKILL)


if __name__ == "__main__":
    main()
