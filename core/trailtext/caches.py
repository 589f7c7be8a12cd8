"""Where things that can be made or fetched again are kept."""

import os
from pathlib import Path


def cache_dir() -> Path:
    """Shared by every data directory, so that the work is done once for each user."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "trailtext"
