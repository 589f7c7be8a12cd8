"""The task of the send queue: messages to the SMS provider."""

import functools
from collections import Counter

from trailtext.channels import outbox
from trailtext.channels.provider import Provider
from trailtext.channels.providers import open_sms_provider, preload
from trailtext.records.job import Job, SendJob
from trailtext.types import Json
from trailtext_workers.tasks.app import app, limited_to, run, runtime


def load_before_forking() -> None:
    preload()


@functools.cache
def _provider() -> Provider:
    return open_sms_provider(runtime().settings)


@app.task(name="trailtext.send", **limited_to(60))
def send(job_id: str) -> Json:
    def deliver(job: Job) -> Json:
        batch = job.payload_as(SendJob)
        outbox.deliver(runtime(), _provider(), batch)
        messages = runtime().tables.messages.many(batch.message_ids)
        return {"messages": dict(Counter(message.state for message in messages))}

    return run(job_id, deliver)
