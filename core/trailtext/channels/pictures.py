"""Whether a sender can be sent a picture. Answers, prompts and watch alerts all ask here."""

from typing import Literal

from trailtext.records.conversation import Conversation
from trailtext.settings import Settings

BUDGET_SHARE = 0.8
"""Pictures stop at this share of the day's SMS budget, which leaves the rest for words."""


def why_no_picture(reader: Conversation) -> Literal["satellite", "text_only"] | None:
    """`text_only` is a choice that MAPS ON undoes. A satellite messenger can never show one."""
    if reader.device == "satellite":
        return "satellite"
    return "text_only" if reader.text_only else None


def can_get_picture(reader: Conversation) -> bool:
    return why_no_picture(reader) is None


def budget_allows_pictures(settings: Settings, spent_usd: float) -> bool:
    return spent_usd < settings.daily_sms_usd * BUDGET_SHARE
