"""The Celery application. It is a module of its own so that a spawned child can import it."""

from trailtext.broker import make_celery
from trailtext.settings import load_settings
from trailtext_workers.tasks import register

app = make_celery(load_settings())
register(app)
