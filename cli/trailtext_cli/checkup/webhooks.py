"""Whether Twilio would post a text to our public address, going by its own settings."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests
from twilio.base.exceptions import TwilioException
from twilio.rest import Client

from trailtext.channels.twilio import RETRIES, Twilio
from trailtext.settings import Settings
from trailtext_cli.checkup.verdict import CheckResult, Probe

_DEFAULT_PORTS = {"http": 80, "https": 443}


def probes(settings: Settings) -> Iterator[Probe]:
    if settings.has_twilio and settings.twilio_from:
        yield Probe("Twilio's webhook", partial(_check, settings, settings.twilio_from))


def _check(settings: Settings, sender: str) -> CheckResult:
    if ":" in sender or (sender.isdecimal() and len(sender) <= 6):
        mend = f"In Twilio's console, see that it is {settings.public_url}/sms{RETRIES}"
        return CheckResult("warn", "The webhook of a short code or a channel cannot be read.", mend)
    try:
        verdicts = list(_check_numbers(Twilio(settings).client(), settings.public_url, sender))
    except (TwilioException, requests.RequestException):
        mend = "Mend any fault shown for Twilio above, or try again later."
        return CheckResult("FAIL", "Twilio did not give the number's settings.", mend)
    if not verdicts:
        mend = "Set TWILIO_FROM to one of the account's numbers, written like +12025550100."
        return CheckResult("FAIL", f"The account has no number for {sender}.", mend)
    return max(verdicts, key=lambda verdict: ("ok", "warn", "FAIL").index(verdict.level))


def _check_numbers(client: Client, public_url: str, sender: str) -> Iterator[CheckResult]:
    """`sender` is a number, or a Messaging Service that stands for all of its numbers."""
    services = {
        member.phone_number: service
        for service in client.messaging.v1.services.list()
        for member in service.phone_numbers.list()
    }
    members = [number for number, service in services.items() if service.sid == sender]
    for wanted in members or [sender]:
        # Twilio also lists the numbers that only contain the one asked for.
        for number in client.incoming_phone_numbers.list(phone_number=wanted):
            if number.phone_number == wanted:
                yield _check_number(client, public_url, number, services.get(wanted))


def _check_number(client: Client, public_url: str, number: Any, service: Any) -> CheckResult:
    ours = f"{public_url}/sms{RETRIES}"
    mend = f"In Twilio's console, set it to {ours} by HTTP POST."
    if service and not service.use_inbound_webhook_on_number:
        owner = f'the Messaging Service "{service.friendly_name}"'
        url, method = service.inbound_request_url, service.inbound_method
        mend = (
            "A Messaging Service ignores the number's own webhook. Under its Integration, choose "
            f'"Defer to sender\'s webhook", or send a webhook to {ours} by HTTP POST.'
        )
    elif number.sms_application_sid:
        app = client.applications(number.sms_application_sid).fetch()
        owner, url, method = f'the TwiML App "{app.friendly_name}"', app.sms_url, app.sms_method
    else:
        owner, url, method = number.phone_number, number.sms_url, number.sms_method

    if not url:
        return CheckResult("FAIL", f"No text arrives, because {owner} has no webhook.", mend)
    parts = urlsplit(url)
    if _address(url) != _address(ours):
        # Its query or its user part may hold a secret.
        shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        return CheckResult("FAIL", f"The webhook of {owner} is {shown}, which is not ours.", mend)
    if method != "POST":
        return CheckResult("FAIL", f"The webhook of {owner} is called by {method}.", mend)
    if not {"all", "5xx"} & set(",".join(parse_qs(parts.fragment).get("rp", [])).split(",")):
        found = f"The webhook of {owner} lacks {RETRIES}, so Twilio does not retry a failure."
        return CheckResult("warn", found, mend)
    if not service:
        return CheckResult(
            "warn",
            f"{owner} is in no Messaging Service, so HELP gets Twilio's reply, which omits 911.",
            "Add it to one, and set the HELP reply under Advanced Opt-Out: see docs/setup.md.",
        )
    if not (number.capabilities or {}).get("mms", True):
        return CheckResult(
            "warn", f"{number.phone_number} cannot send maps.", "Get one that has MMS."
        )
    return CheckResult("ok", f"texts to {number.phone_number} are posted to {public_url}/sms")


def _address(url: str) -> tuple[object, ...]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or _DEFAULT_PORTS.get(parts.scheme), parts.path
