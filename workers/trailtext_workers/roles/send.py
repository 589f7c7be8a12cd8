"""The send queue: messages to Twilio."""

import importlib

from trailtext.jobs import Handler
from trailtext.runtime import Runtime
from trailtext.sms import outbox
from trailtext.sms.provider import Provider


def prepare() -> None:
    """The SDK imports its resources on first use, which each child would otherwise repeat."""
    importlib.import_module("twilio.rest.api")


def handlers(runtime: Runtime) -> dict[str, Handler]:
    provider = Provider(runtime.settings)
    return {
        "send": lambda job: outbox.deliver(
            runtime, provider, outbox.Batch.model_validate(job.payload)
        )
    }
