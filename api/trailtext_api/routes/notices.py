"""Admin routes for telling everyone with an interest in an area: a preview, then one send."""

import asyncio
import uuid
from datetime import timedelta

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from trailtext.arguments import Location
from trailtext.channels import gsm
from trailtext.errors import BadInput, Conflict, Unavailable
from trailtext.jobs import job_id_for
from trailtext.locales import LANGUAGES
from trailtext.queries.watches import Audience, FindAudience
from trailtext.records.base import SYSTEM_SCOPE, Value, now
from trailtext.records.job import NoticeJob
from trailtext.records.notice import Notice
from trailtext.stores.table import Page
from trailtext.types import Device
from trailtext_api.errors import raised
from trailtext_api.routes.lists import Paging
from trailtext_api.services import Using

router = APIRouter(prefix="/notices", tags=["notices"])

PREVIEW_LIFE = timedelta(minutes=30)
_LIMITS: dict[Device, int] = {"phone": gsm.PHONE_LIMIT, "satellite": gsm.SATELLITE_LIMIT}


class Wording(Value):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(min_length=1, max_length=1600)
    short_text: str | None = Field(None, min_length=1, max_length=1600)
    """For satellite messengers. Needed if `text` is longer than they take."""

    def bodies(self, sample: bool) -> dict[Device, str]:
        """Never cut: the operator shortens it, knowing what matters."""
        bodies: dict[Device, str] = {}
        for device, limit in _LIMITS.items():
            is_short = device == "satellite"
            words = gsm.plain((is_short and self.short_text) or self.text, satellite=is_short)
            bodies[device] = f"SAMPLE: {words}" if sample else words
            if not words or gsm.length(bodies[device]) > limit:
                raise BadInput(
                    f"{'shortText' if is_short else 'text'}: a {device} takes 1 to {limit} "
                    f"characters, and this is {gsm.length(bodies[device])}."
                )
        return bodies


class NewNotice(Wording):
    location: Location
    radius_miles: float = Field(20, ge=0, le=500)
    hours: float = Field(48, ge=0, le=24 * 365)
    """How far back "answered about" goes. With 0, it goes only to people who are watching."""
    spanish: Wording | None = None
    """Without it, Spanish readers get the same words as everyone else."""


@router.post("", status_code=201)
async def preview_notice(given: NewNotice, services: Using) -> Notice:
    """Count who would get a notice, and show their exact words. Nothing is sent."""
    sample, notice_id = services.settings.sample, str(uuid.uuid4())
    bodies = {
        language: (given.spanish if language == "es" and given.spanish else given).bodies(sample)
        for language in LANGUAGES
    }
    since = now() - timedelta(hours=given.hours)
    query = FindAudience(location=given.location, radius_miles=given.radius_miles, since=since)
    job = await services.toolbox.ask(SYSTEM_SCOPE, query, notice_id, services.settings.tool_wait_s)
    if job is None:
        raise Unavailable("No worker answered in time. Nothing was sent.")
    if job.failure:
        raise raised(job.failure)
    found = Audience.model_validate(job.result)
    notice = Notice(
        id=notice_id,
        place=found.place,
        radius_miles=given.radius_miles,
        bodies=bodies,
        count=len(found.scopes),
        audience=found.scopes,
        send_by=now() + PREVIEW_LIFE,
    )
    await asyncio.to_thread(services.runtime.tables.notices.put, notice)
    return notice


@router.post("/{notice_id}/send", status_code=202)
def send_notice(notice_id: str, services: Using) -> Notice:
    """Send a preview to the people whom it counted. A second send is refused."""
    runtime = services.runtime
    notice = runtime.tables.notices.require(notice_id)

    def claim(stored: Notice) -> bool:
        is_first = stored.sent_at is None
        stored.sent_at = now()
        return is_first

    if notice.sent_at is None:
        if now() > notice.send_by:
            raise Conflict("That preview is out of date. Preview the notice again.")
        # The job comes first, so that no crash leaves a notice marked as sent with nothing queued.
        job_id = job_id_for("announce", notice.id)
        runtime.jobs.submit("announce", NoticeJob(notice=notice.id), job_id=job_id)
        if sent := runtime.tables.notices.update(notice.id, claim):
            return sent
    raise Conflict("That notice has already been sent.")


@router.get("")
def notices(services: Using, page: Paging) -> Page[Notice]:
    return services.runtime.tables.notices.page(page.limit, page.cursor)
