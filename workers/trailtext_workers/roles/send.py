"""The send queue: messages to Twilio."""

from trailtext.jobs import Handler
from trailtext.runtime import Runtime
from trailtext.sms import outbox
from trailtext.sms.provider import Provider


def prepare() -> None:
    """Nothing is costly to load."""


def handlers(runtime: Runtime) -> dict[str, Handler]:
    provider = Provider(runtime.settings)
    return {
        "send": lambda job: outbox.deliver(
            runtime, provider, outbox.Batch.model_validate(job.payload)
        )
    }
