"""Trying failed work again."""

from collections.abc import Sequence

from fastapi import APIRouter

from trailtext.channels import outbox
from trailtext.channels.resends import copy_id
from trailtext.errors import Conflict
from trailtext.records.job import Job, SendJob, ToolJob
from trailtext.records.layer import layer_key
from trailtext.records.message import Message
from trailtext.runtime import Runtime
from trailtext_api.routes.views import why_not_resend
from trailtext_api.services import Using

router = APIRouter(tags=["actions"])


@router.post("/jobs/{job_id}/retry")
def retry_job(job_id: str, services: Using) -> Job:
    """Run a failed job again, and answer with the job that is now queued.

    A retrieve fills its layer under the same ID. A send job is done even if the provider refuses
    its messages, so retrying one sends those again, in a new job.
    """
    runtime = services.runtime
    job = runtime.tables.jobs.require(job_id)
    if job.kind == "send" and job.state == "done":
        batch = runtime.tables.messages.many(job.payload_as(SendJob).message_ids)
        if failed := [message for message in batch if message.state == "failed"]:
            return _resend(runtime, failed)
    if job.kind == "retrieve" and job.state == "failed":
        key = layer_key(job.scope, job.payload_as(ToolJob).layer_id or "")
        if runtime.tables.layers.set(key, status="fetching", note=None, choices=[]) is None:
            raise Conflict("The layer that this job was to fill has expired.")
    return runtime.jobs.retry(job_id)


@router.post("/deliveries/{message_id}/retry")
def retry_delivery(message_id: str, services: Using) -> Job:
    """Send a failed message again while it is still fresh, and answer with the send job."""
    message = services.runtime.tables.messages.require(message_id)
    if message.state != "failed":
        raise Conflict(f"Only a failed message can be sent again, and this one is {message.state}.")
    return _resend(services.runtime, [message])


def _resend(runtime: Runtime, failed: Sequence[Message]) -> Job:
    """As copies, so that late reports on the first try cannot be taken for the second's."""
    for message in failed:
        if reason := why_not_resend(runtime, message):
            raise Conflict(reason)
    kept = {"scope", "address", "via", "body", "map_id", "turn_id", "purpose", "expires_at"}
    copies = [
        Message(id=copy_id(message.id), **message.model_dump(include=kept, by_alias=False))
        for message in failed
    ]
    unsent = [copy for copy in copies if runtime.tables.messages.get(copy.id) is None]
    if not unsent:
        raise Conflict("It has been sent again already. If that failed too, retry the copy.")
    return outbox.post(runtime, unsent)
