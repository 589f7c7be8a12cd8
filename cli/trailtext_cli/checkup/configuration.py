"""Settings that are each valid, but wrong together or never read."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from trailtext.errors import BadInput, Misconfigured, TrailtextError
from trailtext.geography.trails import home_trail, profile_named
from trailtext.settings import Settings, fields_by_variable, misspelt
from trailtext.settings_files import Given
from trailtext.stores.senders import normal_address
from trailtext_cli.checkup.verdict import CheckResult
from trailtext_cli.client import connect

_TWILIO = ("twilio_account_sid", "twilio_auth_token", "twilio_from")


def origins(given: Mapping[str, Given]) -> Iterator[CheckResult]:
    """Where each setting came from. Values are not shown, since some are secret."""
    names = sorted(given.keys() & fields_by_variable().keys())
    for name in names:
        yield CheckResult("ok", f"{name} is from {given[name].origin}")
    yield CheckResult("ok", f"Every {'other ' if names else ''}setting has its default")


def review(settings: Settings, given: Mapping[str, Given]) -> Iterator[CheckResult]:
    for sentence in misspelt(given):
        yield CheckResult("warn", sentence)
    unset = [Settings.variable(field) for field in _TWILIO if not getattr(settings, field)]
    if len(unset) == len(_TWILIO):
        yield CheckResult("warn", "No SMS can be received or sent.", f"Set {', '.join(unset)}.")
    elif unset:
        yield CheckResult("FAIL", "Twilio is only partly set up.", f"Set {' and '.join(unset)}.")
    elif urlsplit(settings.public_url).hostname in ("127.0.0.1", "localhost", "::1"):
        yield CheckResult(
            "warn" if settings.twilio_url else "FAIL",
            "TRAILTEXT_PUBLIC_URL is a local address, so Twilio's signatures will not match.",
            "Set it to the https:// address that Twilio calls, without /sms.",
        )
    if settings.operator_number:
        try:
            normal_address(settings.operator_number)
        except BadInput as error:
            found = "Nobody is texted when something breaks."
            yield CheckResult("FAIL", found, f"Correct TRAILTEXT_OPERATOR_NUMBER. {error}")
    if settings.anthropic_api_key is None:
        yield CheckResult(
            "warn", "The keyword planner answers every text.", "Set ANTHROPIC_API_KEY."
        )
    if settings.contact is None:
        yield CheckResult(
            "warn",
            "Data services cannot reach you, and some refuse callers who give no contact.",
            "Set TRAILTEXT_CONTACT to an e-mail address.",
        )
    if not settings.feed_refresh_s < settings.feed_stale_s <= settings.feed_expired_s:
        yield CheckResult(
            "FAIL",
            "Snapshots would go stale or expire before they are refreshed.",
            "Keep TRAILTEXT_FEED_REFRESH_S below TRAILTEXT_FEED_STALE_S, and that no higher than "
            "TRAILTEXT_FEED_EXPIRED_S.",
        )
    if settings.feed_mirror:
        yield CheckResult(
            "warn",
            "Feeds and tiles are read from a mirror, not from the services themselves.",
            "Unset TRAILTEXT_FEED_MIRROR to check the real ones.",
        )


def uploaded_home_trail(settings: Settings, data_dir: Path | None) -> Iterator[CheckResult]:
    """Only a running stack knows which trails have been uploaded."""
    if profile_named(settings.home_trail):
        return
    try:
        with connect(data_dir, temporary=False) as client:
            uploads = client.trails()
    except TrailtextError as error:
        yield CheckResult("warn", "TRAILTEXT_HOME_TRAIL could not be looked up.", str(error))
        return
    try:
        yield CheckResult(
            "ok", f"A bare mile is on {home_trail(settings.home_trail, uploads).name}"
        )
    except Misconfigured as error:
        yield CheckResult("FAIL", "A bare mile cannot be answered.", str(error))
