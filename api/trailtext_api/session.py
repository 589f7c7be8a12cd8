"""A turn while it is being answered: its record, its conversation and its tools."""

import asyncio
import json
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import cached_property
from typing import Literal

from trailtext.geography import trails
from trailtext.jobs import job_id_for
from trailtext.reading.inbound import Inbound
from trailtext.records.conversation import Alarm, Conversation
from trailtext.records.turn import Call, Turn
from trailtext.stores.commands import Command
from trailtext.style import Words
from trailtext.types import Json
from trailtext_api.quotas import Allowance
from trailtext_api.replies.facts import Facts
from trailtext_api.replies.references import Assembled, Cite
from trailtext_api.services import Services
from trailtext_api.tools.caller import Caller

_ALARM_LIFE = timedelta(hours=2)


class Superseded(Exception):
    """The turn has been cancelled or erased, or has passed to another process."""


class Session:
    def __init__(
        self, services: Services, turn: Turn, conversation: Conversation, inbound: Inbound
    ) -> None:
        self.services = services
        self.runtime = services.runtime
        self.settings = services.settings
        self.turn = turn
        self.conversation = conversation
        self.inbound = inbound
        self.caller = Caller(turn.scope, turn.operator, turn.id)
        self.allowance = Allowance()
        self.last_assembled: tuple[Facts, list[Cite], Assembled] | None = None
        self._saving = asyncio.Lock()
        self._saved = self.runtime.tables.turns.row(turn)

    @cached_property
    def example_mile(self) -> Words:
        return trails.example_mile(self.settings.home_trail, self.runtime.tables.trails.scan())

    @property
    def recent_alarm(self) -> Alarm | None:
        """An emergency in an earlier text, which may not be over."""
        alarm = self.conversation.alarm
        is_recent = alarm and timedelta() < self.turn.created_at - alarm.at < _ALARM_LIFE
        return alarm if is_recent else None

    async def save(self, then: Sequence[Command] = ()) -> None:
        """Store the turn as it stands, so that it resumes from here after a crash."""
        turns = self.runtime.tables.turns
        async with self._saving:
            # Other calls go on changing the turn while a thread writes it.
            row = turns.row(self.turn)
            if not await asyncio.to_thread(turns.replace, self._saved, row, self._is_ours, then):
                raise Superseded
            self._saved = row

    def _is_ours(self, stored: Turn) -> bool:
        return stored.owner == self.turn.owner

    async def remember(self, change: Callable[[Conversation], None]) -> None:
        """Change the conversation. A turn may run twice, so a change must be safe to repeat."""
        tables = self.runtime.tables

        def change_if_ours(conversation: Conversation) -> bool:
            # A process that wakes from a freeze must not write over what later turns have learnt.
            stored = tables.turns.get(self.turn.id)
            if stored is None or not self._is_ours(stored):
                return False
            change(conversation)
            return True

        update = tables.conversations.update
        changed = await asyncio.to_thread(update, self.turn.scope, change_if_ours)
        if changed is None:
            raise Superseded
        self.conversation = changed

    def note(self, calls: Sequence[Call]) -> None:
        """Add calls to the turn as one batch, without running them."""
        known = {call.id for call in self.turn.calls}
        number = max((call.batch for call in self.turn.calls), default=0) + 1
        for call in calls:
            if call.id not in known:
                call.batch = number
                self.turn.calls.append(call)

    async def run(self, calls: Sequence[Call]) -> list[Call]:
        """Run calls as one batch. A result is kept in its job, which the call finds again."""
        known = {call.id: call for call in self.turn.calls}
        batch = [known.get(call.id, call) for call in calls]
        self.note(calls)
        if any(call.result is None for call in batch):
            await self.save()
            await self.services.toolbox.run(self.caller, batch)
        return batch

    async def call(self, by: Literal["planner", "code"], *asked: tuple[str, Json]) -> list[Call]:
        """Run tools by name and arguments. Asking the same twice in a turn runs it once."""
        return await self.run([self.new_call(by, name, arguments) for name, arguments in asked])

    def new_call(self, by: Literal["planner", "code"], name: str, arguments: Json) -> Call:
        """A turn that starts over has a new time, and so does not find its old jobs."""
        parts = name, json.dumps(arguments, sort_keys=True), str(self.turn.started_at)
        return Call(id=f"{by}-{job_id_for(*parts)[:13]}", name=name, arguments=arguments, by=by)
