"""The SMS provider in use. To add another, write its module and choose it here."""

import importlib

from trailtext.channels import twilio
from trailtext.channels.provider import DeliveryFailure, SmsProvider
from trailtext.settings import Settings


def open_sms_provider(settings: Settings) -> SmsProvider:
    return twilio.Twilio(settings)


def preload() -> None:
    """The SDK imports its resources on first use, which each child of a worker would repeat."""
    importlib.import_module("twilio.rest.api")


def explain(error_code: int | None) -> DeliveryFailure:
    """What the provider means by the error code on a failed message."""
    return twilio.FAILURES.get(error_code or 0, DeliveryFailure("other", ""))
