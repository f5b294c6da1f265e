"""Fan-out as it is usually written: one Celery task a post."""

from bench.baselines.data import pipelined_push
from feedsite.celery import app
from graph.models import Follow


@app.task(name="baseline.fan_out")
def fan_out(post_id: int, author_id: int) -> None:
    follows = Follow.objects.filter(followee_id=author_id)
    pipelined_push(post_id, list(follows.values_list("follower_id", flat=True)))
