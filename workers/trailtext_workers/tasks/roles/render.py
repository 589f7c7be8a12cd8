"""The render queue: maps."""

from trailtext.jobs import Handler
from trailtext.runtime import Runtime
from trailtext_workers.context import Context
from trailtext_workers.places import gazetteer
from trailtext_workers.render.cartographer import Cartographer
from trailtext_workers.tasks import maps


def prepare() -> None:
    gazetteer.warm()


def handlers(runtime: Runtime) -> dict[str, Handler]:
    context = Context.open(runtime)
    cartographer = Cartographer(runtime.settings)
    return {"render": lambda job: maps.run_render(context.of(job), cartographer, job)}
