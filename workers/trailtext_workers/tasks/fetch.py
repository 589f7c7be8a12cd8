"""The tasks of the fetch queue: whatever reads the snapshots."""

from trailtext.queries.trail_upload import AddTrail
from trailtext.records.job import Job
from trailtext.types import Json
from trailtext_workers.places import frequencies
from trailtext_workers.tasks import tool_jobs, watch_maps
from trailtext_workers.tasks.app import app, limited_to, run
from trailtext_workers.tasks.capacity import context_of, take_slow_slot
from trailtext_workers.tasks.preloading import load_geography
from trailtext_workers.watches.sweep import sweep


def load_before_forking() -> None:
    load_geography()
    frequencies.warm()


@app.task(name="trailtext.retrieve", **limited_to(300))
def retrieve(job_id: str) -> Json:
    def fill_layer(job: Job) -> Json:
        context = context_of(job)
        layer = tool_jobs.run_source(context, job)
        data = context.frames.raw(layer.blob, layer.digest) if layer.blob and layer.digest else b""
        return {"rows": layer.feature_count or 0, "bytes": len(data)}

    return run(job_id, fill_layer)


@app.task(name="trailtext.query", **limited_to(300))
def query(job_id: str) -> Json:
    def answer(job: Job) -> Json:
        if job.tool == AddTrail.tool:
            take_slow_slot(job)
        return tool_jobs.run_query(context_of(job), job)

    return run(job_id, answer)


@app.task(name="trailtext.illustrate", **limited_to(300))
def illustrate(job_id: str) -> Json:
    return run(job_id, lambda job: watch_maps.illustrate(context_of(job), job))


@app.task(name="trailtext.watch", **limited_to(600))
def watch(job_id: str) -> Json:
    return run(job_id, lambda job: sweep(context_of(job)))
