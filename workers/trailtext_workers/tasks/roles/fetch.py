"""The fetch queue: sources and queries."""

from trailtext.jobs import Handler
from trailtext.runtime import Runtime
from trailtext_workers.context import Context
from trailtext_workers.places import gazetteer
from trailtext_workers.tasks import tool_jobs
from trailtext_workers.tasks.watch_maps import illustrate


def prepare() -> None:
    gazetteer.warm()


def handlers(runtime: Runtime) -> dict[str, Handler]:
    context = Context.open(runtime)
    return {
        "retrieve": lambda job: tool_jobs.run_source(context.of(job), job),
        "query": lambda job: tool_jobs.run_query(context.of(job), job),
        "illustrate": lambda job: illustrate(context.of(job), job),
    }
