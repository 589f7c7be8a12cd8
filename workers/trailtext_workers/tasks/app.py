"""The Celery application. It is a module of its own so that a spawned child can import it."""

from trailtext.settings import load_settings
from trailtext_workers.tasks.celery_setup import make_celery
from trailtext_workers.tasks.declared import register

app = make_celery(load_settings())
register(app)
