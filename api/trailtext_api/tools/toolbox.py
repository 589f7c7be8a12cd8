"""Runs tool calls as jobs: together where they can be, and always reported in call order."""

import asyncio
import functools
import time
from collections.abc import Coroutine, Sequence
from typing import Any, TypeAlias

from pydantic import ValidationError

from trailtext.arguments import Arguments, explain
from trailtext.errors import BadInput, TrailtextError, Unavailable
from trailtext.jobs import job_id_for
from trailtext.queries.base import Query, present
from trailtext.records.base import now
from trailtext.records.job import Failure, Job, Payload, RenderJob, ToolJob
from trailtext.records.layer import Layer
from trailtext.records.place import Hints, Position
from trailtext.records.turn import Call
from trailtext.runtime import Runtime
from trailtext.sources.base import Source
from trailtext.stores.stacks import draining
from trailtext.stores.table import setting
from trailtext.types import Json
from trailtext_api.signals import Endings
from trailtext_api.tools import results
from trailtext_api.tools.caller import Caller, recent_position
from trailtext_api.tools.catalogue import all_tools, definition, is_offered
from trailtext_api.tools.map_tools import GenerateMap, map_result
from trailtext_api.tools.view import LayersInView, focus, read_view

Work: TypeAlias = Coroutine[Any, Any, Json]


class JobFailure(Exception):
    """Carries a job's failure up to where it becomes the call's result."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure


class Toolbox:
    def __init__(self, runtime: Runtime, endings: Endings[Job]) -> None:
        self._runtime = runtime
        self._endings = endings
        self._tools = all_tools(runtime.settings)
        self._definitions = {tool: definition(tool) for tool in self._tools.values()}

    def definitions(self, operator: bool = False, has_number: bool = True) -> list[Json]:
        """The tools on offer, each with its name, description and input schema."""
        return [
            described
            for tool, described in self._definitions.items()
            if is_offered(tool, operator, has_number)
        ]

    async def run(self, caller: Caller, calls: Sequence[Call]) -> None:
        """Fill in the result of each call that has none. A call's ID names its job, so running
        it again after a crash picks that job up rather than repeating it.
        """
        batch = [(call, self._parse(caller, call)) for call in calls if call.result is None]
        locations = [text for _, given in batch if given for text in given.locations()]
        tasks: list[asyncio.Task[None]] = []
        changing_the_stack: list[asyncio.Task[None]] = []
        view: LayersInView | None = None
        try:
            for call, arguments in batch:
                if arguments is None:
                    continue
                if arguments.waits and changing_the_stack:
                    await asyncio.gather(*changing_the_stack)
                    view, changing_the_stack = None, []
                # Each call takes its place on the stack before the next is looked at.
                work, view = await self._begin(caller, call, arguments, locations, view)
                tasks.append(asyncio.create_task(self._complete(call, work)))
                if not isinstance(arguments, Query):
                    changing_the_stack.append(tasks[-1])
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

    async def ask(self, scope: str, query: Query, job_id: str, timeout_s: float) -> Job | None:
        """Run a query for code rather than for a model. None if it outlasts the wait."""
        task = ToolJob(tool=query.tool, arguments=query.model_dump(mode="json"))
        submit = functools.partial(
            self._runtime.jobs.submit, "query", task, scope=scope, job_id=job_id
        )
        return await self._endings.wait(job_id, timeout_s, submit)

    def _parse(self, caller: Caller, call: Call) -> Arguments | None:
        """The call's arguments, or None with its error filled in."""
        tool = self._tools.get(call.name)
        rights = caller.operator, caller.has_number
        if tool is None or not (call.by == "code" or is_offered(tool, *rights)):
            names = ", ".join(offered["name"] for offered in self.definitions(*rights))
            note = f"There is no such tool. Use one of: {names}."
        else:
            try:
                return tool.model_validate(call.arguments)
            except ValidationError as error:
                note = f"Correct the arguments and call again. {explain(error)}"
        call.result, call.is_error = results.fit({"status": "error", "note": note}), True
        return None

    async def _begin(
        self,
        caller: Caller,
        call: Call,
        arguments: Arguments,
        locations: list[str],
        view: LayersInView | None,
    ) -> tuple[Work, LayersInView | None]:
        """The call's work, and the view that it leaves to the next call."""
        job_id = job_id_for(caller.scope, caller.turn_id or "", call.id)
        given = arguments.model_dump(mode="json", exclude_unset=True)
        task = ToolJob(tool=arguments.tool, arguments=given)
        if isinstance(arguments, Query) and arguments.self_contained:
            return self._query(caller, call, job_id, arguments, task), view
        view = view or await asyncio.to_thread(read_view, self._runtime, caller.scope)
        fetching = [layer for layer in view.stack if layer.status == "fetching"]
        if arguments.waits and fetching:
            await self._await_fetching(fetching)
            view = await asyncio.to_thread(read_view, self._runtime, caller.scope)
        if isinstance(arguments, GenerateMap):
            return self._draw(caller, call, job_id, arguments, view), view
        if not isinstance(arguments, Source | Query):
            return self._view(call, view), view
        task.hints = _hints(view, arguments, locations)
        # A call that is run again after a crash is already on the stack.
        task.layer_ids = [layer.id for layer in view.layers if layer.task_id != job_id]
        if isinstance(arguments, Query):
            return self._query(caller, call, job_id, arguments, task), view
        layer = await asyncio.to_thread(self._stack, caller, job_id, arguments, given)
        call.layer_id = task.layer_id = layer.id
        return self._retrieve(caller, call, layer, task), view.under(layer)

    async def _complete(self, call: Call, work: Work) -> None:
        started = time.monotonic()
        try:
            result = await work
        except JobFailure as job:
            call.failure = job.failure
            result = results.failed(call.failure)
        except TrailtextError as error:
            call.failure = Failure.of(error)
            result = results.failed(call.failure)
        call.result, call.is_error = results.fit(result), result.get("status") == "error"
        call.seconds = round(time.monotonic() - started, 3)

    def _stack(self, caller: Caller, job_id: str, source: Source, arguments: Json) -> Layer:
        order = self._runtime.stacks.number(caller.scope, job_id)
        layer = source.blank_layer(
            order,
            job_id,
            scope=caller.scope,
            arguments=arguments,
            turn_id=caller.turn_id,
            sample=self._runtime.settings.sample,
        )
        self._runtime.stacks.add(layer)
        return layer

    async def _retrieve(self, caller: Caller, call: Call, layer: Layer, task: ToolJob) -> Json:
        job = await self._job(caller, call, layer.task_id, "retrieve", task)
        call.failure = job.failure if job else None
        return results.receipt(await asyncio.to_thread(self._settled, layer, job))

    async def _query(
        self, caller: Caller, call: Call, job_id: str, query: Query, task: ToolJob
    ) -> Json:
        job = _succeeded(await self._job(caller, call, job_id, "query", task))
        call.finding = query.finding.model_validate(job.result)
        return call.finding.brief()

    async def _draw(
        self, caller: Caller, call: Call, job_id: str, arguments: GenerateMap, view: LayersInView
    ) -> Json:
        runtime = self._runtime
        named: list[Layer] = []
        if arguments.layer_ids:
            named = await asyncio.to_thread(runtime.stacks.named, caller.scope, arguments.layer_ids)
        payload = RenderJob(request=arguments.request(view, named))
        payload.request.told = list(caller.told)
        payload.request.told_miles = list(caller.told_miles)
        job = _succeeded(await self._job(caller, call, job_id, "render", payload))

        def keep() -> Json:
            drawn_map = runtime.tables.maps.require(job.payload_as(RenderJob).map_id)
            runtime.tables.conversations.update(
                caller.scope,
                setting(last_map_id=drawn_map.id),
                seen=view.conversation,
                then=lambda _: draining(caller.scope, [layer.id for layer in view.stack]),
            )
            call.map_id = drawn_map.id
            return map_result(runtime.settings.public_url, drawn_map)

        return await asyncio.to_thread(keep)

    async def _view(self, call: Call, view: LayersInView) -> Json:
        last = view.last_map
        if last is None:
            raise BadInput("There is no map yet. Retrieve a layer, then call generate_map.")
        call.image_blob = last.drawn.blob
        return present(
            place=last.request.place and last.request.place.name,
            layers=last.request.layer_ids,
            notes=last.drawn.notes,
        ) | dict(last.drawn.contents)

    async def _job(
        self, caller: Caller, call: Call, job_id: str, kind: str, payload: Payload
    ) -> Job | None:
        call.job_id = job_id
        submit = functools.partial(
            self._runtime.jobs.submit,
            kind,
            payload,
            scope=caller.scope,
            job_id=job_id,
            turn_id=caller.turn_id,
        )
        return await self._endings.wait(job_id, self._runtime.settings.tool_wait_s, submit)

    async def _await_fetching(self, layers: list[Layer]) -> None:
        """Give layers that outlasted their own wait one more, shared by all who read them."""
        for layer in layers:
            age_s = (now() - layer.created_at).total_seconds()
            left_s = max(2 * self._runtime.settings.tool_wait_s - age_s, 0)
            job = await self._endings.wait(layer.task_id, left_s)
            await asyncio.to_thread(self._settled, layer, job)

    def _settled(self, layer: Layer, job: Job | None) -> Layer:
        if job:
            self._runtime.stacks.mark_failed(job)
        return self._runtime.tables.layers.require(layer.key)


def _succeeded(job: Job | None) -> Job:
    if job is None:
        raise Unavailable("The workers did not answer in time. Reply without this.")
    if job.failure:
        raise JobFailure(job.failure)
    return job


def _hints(view: LayersInView, arguments: Arguments, locations: list[str]) -> Hints:
    stacked = [layer.arguments.get("location") for layer in view.stack if layer.place is None]
    own = arguments.locations()
    fix = recent_position(view.conversation)
    places = [layer.place for layer in view.layers if layer.place]
    return Hints(
        locations=[text for text in reversed(stacked + locations) if text and text not in own],
        place=focus(view.layers) or (places[-1] if places else view.conversation.place),
        position=fix and Position(lat=fix.lat, lon=fix.lon),
    )
