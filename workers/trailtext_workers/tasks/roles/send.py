"""The send queue: messages to Twilio."""

import importlib

from trailtext.channels import outbox
from trailtext.channels.providers import open_sms_provider
from trailtext.jobs import Handler
from trailtext.records.job import SendJob
from trailtext.runtime import Runtime


def prepare() -> None:
    """The SDK imports its resources on first use, which each child would otherwise repeat."""
    importlib.import_module("twilio.rest.api")


def handlers(runtime: Runtime) -> dict[str, Handler]:
    provider = open_sms_provider(runtime.settings)
    return {"send": lambda job: outbox.deliver(runtime, provider, job.payload_as(SendJob))}
