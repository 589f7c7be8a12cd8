"""Seeded log rows, shaped as `retrieve_logs` stores them."""

import numpy as np
import pandas as pd

from trailtext.records.base import now

_EVENTS = [
    # Level, message and share. Each # becomes a random number, so few errors repeat exactly.
    ("info", "job done (retrieve)", 0.5),
    ("info", "text accepted", 0.2),
    ("warning", "send postponed: Twilio answered HTTP 429 after # ms", 0.1),
    ("error", "feed failed (wfigs-perimeters): The feed sent # of its records.", 0.06),
    ("error", "job failed (retrieve_chargers): developer.nlr.gov was silent for # ms.", 0.05),
    ("error", "model failed: HTTP 529 for request req_#", 0.03),
    ("error", "job crashed (render): ValueError at painter.py:# paint", 0.03),
    ("error", "delivery failed: code 30007 for message SM#", 0.02),
    ("error", "model failed: HTTP 401 for request req_#", 0.01),
]


def log_rows(count: int, seed: int = 0) -> pd.DataFrame:
    """Spread over the last 50 minutes."""
    random = np.random.default_rng(seed)
    levels, messages, shares = zip(*_EVENTS, strict=True)
    picks = random.choice(len(_EVENTS), count, p=shares).tolist()
    numbers = random.integers(10**5, 10**6, count).tolist()
    ids = random.bytes(18 * count).hex()
    return pd.DataFrame(
        {
            "time": now() - pd.to_timedelta(np.linspace(3000, 1, count).round(3), unit="s"),
            "level": [levels[pick] for pick in picks],
            "process": random.choice(["api", "fetch", "render", "send"], count),
            "event": [messages[pick].partition(":")[0] for pick in picks],
            "message": [
                messages[pick].replace("#", str(number))
                for pick, number in zip(picks, numbers, strict=True)
            ],
            "job": [ids[start : start + 36] for start in range(0, len(ids), 36)],
            "seconds": random.exponential(0.2, count).round(3),
        }
    )
