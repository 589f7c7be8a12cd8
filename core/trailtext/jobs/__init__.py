"""Work for the workers: `lifecycle` keeps each job's record, and `broker` sends it to Celery."""

from trailtext.jobs.lifecycle import ENDED_CHANNEL, Handler, Jobs, job_id_for

__all__ = ["ENDED_CHANNEL", "Handler", "Jobs", "job_id_for"]
