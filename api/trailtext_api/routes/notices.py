"""Admin routes for telling everyone with an interest in an area: a preview, then one send."""

import asyncio
import uuid
from datetime import timedelta

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from trailtext.arguments import Location
from trailtext.channels import gsm
from trailtext.errors import BadInput, Conflict
from trailtext.jobs import job_id_for
from trailtext.locales import LANGUAGES
from trailtext.queries.watches import Audience, FindAudience
from trailtext.records.base import Value, now
from trailtext.records.job import NoticeJob
from trailtext.records.notice import Notice
from trailtext.runtime import Runtime
from trailtext.stores.table import Page
from trailtext.types import Device
from trailtext_api.routes.lists import Paging
from trailtext_api.routes.workers import ask
from trailtext_api.services import Using

router = APIRouter(prefix="/notices", tags=["notices"])

PREVIEW_LIFE = timedelta(minutes=30)
_LATELY = timedelta(days=1)
_LIMITS: dict[Device, int] = {"phone": gsm.PHONE_LIMIT, "satellite": gsm.SATELLITE_LIMIT}


class Wording(Value):
    model_config = ConfigDict(extra="forbid")

    text: str = Field(min_length=1, max_length=1600)
    short_text: str | None = Field(None, min_length=1, max_length=1600)
    """For satellite messengers. Needed if `text` is longer than they take."""

    def bodies(self, sample: bool, prefix: str = "") -> dict[Device, str]:
        """Never cut: the operator shortens it, knowing what matters."""
        bodies: dict[Device, str] = {}
        for device, limit in _LIMITS.items():
            is_short = device == "satellite"
            words = gsm.plain((is_short and self.short_text) or self.text, satellite=is_short)
            bodies[device] = f"SAMPLE: {words}" if sample else words
            if not words or gsm.length(bodies[device]) > limit:
                reader = "satellite messenger" if is_short else "phone"
                raise BadInput(
                    f"A {reader} takes 1 to {limit} characters, and the message has "
                    f"{gsm.length(bodies[device])}.",
                    field=prefix + ("shortText" if is_short else "text"),
                )
        return bodies


class NewNotice(Wording):
    location: Location
    radius_miles: float = Field(20, ge=0, le=500)
    hours: float = Field(48, ge=0, le=24 * 365)
    """How far back "answered about" goes. With 0, it goes only to people who are watching."""
    spanish: Wording | None = None
    """Without it, Spanish readers get the same words as everyone else."""


class NoticePreview(Notice):
    already_sent: list[Notice]
    """Those of the last day that have the same words or the same place, newest first."""


@router.post("", status_code=201)
async def preview_notice(given: NewNotice, services: Using) -> NoticePreview:
    """Count who would get a notice, and show their exact words. Nothing is sent."""
    sample = services.settings.sample
    bodies = dict.fromkeys(LANGUAGES, given.bodies(sample))
    if given.spanish:
        bodies["es"] = given.spanish.bodies(sample, "spanish.")
    since = now() - timedelta(hours=given.hours)
    query = FindAudience(location=given.location, radius_miles=given.radius_miles, since=since)
    late = "No worker answered in time, so there is no preview."
    found = await ask(services, query, Audience, if_late=late)
    notice = Notice(
        id=str(uuid.uuid4()),
        place=found.place,
        radius_miles=given.radius_miles,
        bodies=bodies,
        count=len(found.scopes),
        audience=found.scopes,
        send_by=now() + PREVIEW_LIFE,
    )
    await asyncio.to_thread(services.runtime.tables.notices.put, notice)
    earlier = await asyncio.to_thread(_already_sent, services.runtime, notice)
    return NoticePreview(**dict(notice), already_sent=earlier)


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
        for other in _already_sent(runtime, notice):
            is_unseen = other.sent_at and other.sent_at > notice.created_at
            if is_unseen and (other.bodies, other.place) == (notice.bodies, notice.place):
                raise Conflict("The same notice has been sent since this preview was made.")
        # The job comes first, so that no crash leaves a notice marked as sent with nothing queued.
        runtime.jobs.submit("announce", NoticeJob(notice=notice.id), job_id=_job_id(notice))
        if sent := runtime.tables.notices.update(notice.id, claim):
            return sent
    raise Conflict("That notice has already been sent.")


@router.get("")
def notices(services: Using, page: Paging) -> Page[Notice]:
    return services.runtime.tables.notices.page(page.limit, page.cursor)


def _already_sent(runtime: Runtime, notice: Notice) -> list[Notice]:
    sent = []
    for other in runtime.tables.notices.scan():
        is_alike = other.place.name == notice.place.name or _words(other) == _words(notice)
        if is_alike and other.id != notice.id:
            # A crash between queueing a notice and marking it leaves only its job to show for it.
            if other.sent_at is None and (job := runtime.tables.jobs.get(_job_id(other))):
                other.sent_at = job.created_at
            if other.sent_at and now() - other.sent_at < _LATELY:
                sent.append(other)
    return sent[::-1]


def _words(notice: Notice) -> list[str]:
    return notice.bodies.get("en", {}).get("phone", "").casefold().split()


def _job_id(notice: Notice) -> str:
    return job_id_for("announce", notice.id)
