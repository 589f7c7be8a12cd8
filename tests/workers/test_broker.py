import base64
import json

from trailtext.jobs.broker import task_name
from trailtext_workers.tasks.celery_setup import make_celery


def opened(text):
    message = json.loads(text)
    message["body"] = json.loads(base64.b64decode(message["body"]))
    assert message["properties"].pop("delivery_tag")
    return message


def test_a_jobs_message_is_what_celery_would_send_less_its_defaults(runtime, settings):
    job = runtime.jobs.submit("render")
    with make_celery(settings) as celery:
        options = {"task_id": job.id, "queue": "render", "ignore_result": True}
        celery.send_task(task_name("render"), [job.id], **options)
    theirs, ours = map(opened, runtime.redis.lrange("render", 0, -1))
    # These two only say who sent it.
    del theirs["headers"]["origin"], theirs["properties"]["reply_to"]
    headers = theirs["headers"].items()
    theirs["headers"] = {name: value for name, value in headers if value and value != [None, None]}
    assert ours == theirs
