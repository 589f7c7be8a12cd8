"""What one API process holds, built once at start-up and passed along."""

from dataclasses import dataclass
from typing import Annotated, Self

from anthropic import AsyncAnthropic
from fastapi import Depends, Request

from trailtext.channels.admin import AdminApi
from trailtext.channels.provider import Provider, SmsProvider
from trailtext.channels.providers import open_sms_provider
from trailtext.outbound import Breakers
from trailtext.records.job import Job
from trailtext.records.turn import Turn
from trailtext.runtime import Runtime
from trailtext.settings import Settings
from trailtext.statements.phrasebook import own_phrases
from trailtext.stores.inbox import Inbox
from trailtext_api.arrivals import Arrivals
from trailtext_api.intake import Intake, Reader
from trailtext_api.signals import Endings
from trailtext_api.tools.toolbox import Toolbox


@dataclass(frozen=True)
class Services:
    runtime: Runtime
    arrivals: Arrivals[Turn]
    reader: Reader
    intake: Intake
    inbox: Inbox
    urgent_inbox: Inbox
    jobs: Endings[Job]
    turns: Endings[Turn]
    toolbox: Toolbox
    provider: SmsProvider
    admin_provider: AdminApi
    anthropic: AsyncAnthropic | None
    breakers: Breakers

    @classmethod
    def open(cls, settings: Settings) -> Self:
        for required in ("admin_token", "secret_key"):
            settings.secret(required)
        own_phrases(settings)  # A faulty file stops start-up, and not a reply.
        runtime = Runtime.open(settings)
        jobs = Endings(runtime.tables.jobs, nudge=runtime.jobs.revive)
        key = settings.anthropic_api_key
        inbox = Inbox(runtime.redis, runtime.tables.turns, "normal")
        urgent_inbox = Inbox(runtime.redis, runtime.tables.turns, "urgent")
        reader = Reader(settings)
        intake = Intake(reader, runtime.senders, inbox, urgent_inbox)
        return cls(
            runtime=runtime,
            arrivals=Arrivals(intake.accept_from_phones),
            reader=reader,
            intake=intake,
            inbox=inbox,
            urgent_inbox=urgent_inbox,
            jobs=jobs,
            turns=Endings(runtime.tables.turns),
            toolbox=Toolbox(runtime, jobs),
            provider=open_sms_provider(settings),
            admin_provider=AdminApi(runtime.redis),
            anthropic=AsyncAnthropic(
                api_key=key.get_secret_value(),
                base_url=settings.anthropic_base_url,
                timeout=settings.model_deadline_s,
            )
            if key
            else None,
            breakers=Breakers(rest_s=settings.model_deadline_s),
        )

    @property
    def settings(self) -> Settings:
        return self.runtime.settings

    def provider_of(self, turn: Turn) -> Provider:
        """A reply goes back the way that its text came."""
        return self.admin_provider if turn.via is None else self.provider

    async def close(self) -> None:
        if self.anthropic:
            await self.anthropic.close()
        self.runtime.close()


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Using = Annotated[Services, Depends(_services)]
"""A route parameter of this type receives the process's services."""
