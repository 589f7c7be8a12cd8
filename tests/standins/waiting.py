"""Waiting for something that another process does."""

import time


def wait_for(check, timeout_s=30, what="the condition"):
    """Return the first true value of `check()`, or fail after `timeout_s`."""
    deadline = time.monotonic() + timeout_s
    while not (value := check()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout_s} s for {what}")
        time.sleep(0.02)
    return value
