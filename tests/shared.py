"""Third-party recordings, which are read in place and never committed."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2] / "shared"


def shared(path):
    """A file beside the checkout. Skips the calling test when it is not there."""
    found = ROOT / path
    if not found.exists():
        pytest.skip(f"needs the recording ../shared/{path}")
    return found
