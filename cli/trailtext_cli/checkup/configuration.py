"""Settings that are each valid, but wrong together or never read."""

import difflib
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from trailtext.settings import PREFIX, Settings
from trailtext_cli.checkup.verdict import Verdict
from trailtext_cli.stack.home import SECRET_BYTES

_TWILIO = ("twilio_account_sid", "twilio_auth_token", "twilio_from")


def review(settings: Settings, variables: Iterable[str]) -> Iterator[Verdict]:
    known = [Settings.variable(field) for field in Settings.model_fields] + list(SECRET_BYTES)
    for name in sorted(variables):
        if name.startswith(PREFIX) and name not in known:
            like = difflib.get_close_matches(name, known, 1, 0.7)
            mend = f"Did you mean {like[0]}?" if like else "Remove it."
            yield Verdict("warn", f"{name} is not a setting.", mend)
    unset = [Settings.variable(field) for field in _TWILIO if not getattr(settings, field)]
    if len(unset) == len(_TWILIO):
        yield Verdict("warn", "No SMS can be received or sent.", f"Set {', '.join(unset)}.")
    elif unset:
        yield Verdict("FAIL", "Twilio is only partly set up.", f"Set {' and '.join(unset)}.")
    elif urlsplit(settings.public_url).hostname in ("127.0.0.1", "localhost", "::1"):
        yield Verdict(
            "warn" if settings.twilio_url else "FAIL",
            "TRAILTEXT_PUBLIC_URL is a local address, so Twilio's signatures will not match.",
            "Set it to the https:// address that Twilio calls, without /sms.",
        )
    if settings.anthropic_api_key is None:
        yield Verdict("warn", "The keyword planner answers every text.", "Set ANTHROPIC_API_KEY.")
    if settings.contact is None:
        yield Verdict(
            "warn",
            "Data services cannot reach you, and some refuse callers who give no contact.",
            "Set TRAILTEXT_CONTACT to an e-mail address.",
        )
    if not settings.feed_refresh_s < settings.feed_stale_s <= settings.feed_expired_s:
        yield Verdict(
            "FAIL",
            "Snapshots would go stale or expire before they are refreshed.",
            "Keep TRAILTEXT_FEED_REFRESH_S below TRAILTEXT_FEED_STALE_S, and that no higher than "
            "TRAILTEXT_FEED_EXPIRED_S.",
        )
    if settings.feed_mirror:
        yield Verdict(
            "warn",
            "Feeds and tiles are read from a mirror, not from the services themselves.",
            "Unset TRAILTEXT_FEED_MIRROR to check the real ones.",
        )
