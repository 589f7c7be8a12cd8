"""The task of the render queue: maps."""

import functools

from trailtext.records.job import Job, RenderJob
from trailtext.types import Json
from trailtext_workers.context import Context
from trailtext_workers.render.cartographer import Cartographer
from trailtext_workers.tasks import maps
from trailtext_workers.tasks.app import app, limited_to, run, runtime
from trailtext_workers.tasks.preloading import load_geography


def load_before_forking() -> None:
    load_geography()


@functools.cache
def _tools() -> tuple[Context, Cartographer]:
    return Context.open(runtime()), Cartographer(runtime().settings)


@app.task(name="trailtext.render", **limited_to(60))
def render(job_id: str) -> Json:
    def draw(job: Job) -> Json:
        context, cartographer = _tools()
        maps.run_render(context.of(job), cartographer, job)
        stored = runtime().tables.maps.require(job.payload_as(RenderJob).map_id)
        return {"layers": len(stored.request.layer_ids), "bytes": stored.drawn.size_bytes}

    return run(job_id, draw)
