from django.conf import settings

from graph.events import ACCOUNT_DELETED
from outbox.chores import every
from outbox.events import BULK, FANOUT, subscribe
from posts.removal import POST_DELETED
from posts.writing import POST_CREATED
from timelines.delivery import Deliveries, clean_up_post, deliver_post, pull_instead, time_delivery
from timelines.demo import trickle
from timelines.demo.personas import retire_personas
from timelines.erasure import erase_feed
from timelines.fanout import CHUNK, PLAN, plan_chunks, run_chunk
from timelines.pull_list import prune_pull_list
from timelines.settling import record_settled_mark
from timelines.signals import CONSUMER

subscribe(
    CONSUMER,
    POST_CREATED,
    deliver_post,
    FANOUT,
    together=Deliveries,
    afterwards=time_delivery,
    instead=pull_instead,
)
subscribe(CONSUMER, POST_DELETED, clean_up_post, FANOUT)
subscribe(CONSUMER, PLAN, plan_chunks, BULK, instead=pull_instead)
subscribe(CONSUMER, CHUNK, run_chunk, BULK, afterwards=time_delivery, instead=pull_instead)
subscribe("timeline_keys", ACCOUNT_DELETED, erase_feed, BULK)

every(1, record_settled_mark)
every(3600, prune_pull_list)
if settings.FEED_DEMO:
    every(trickle.EVERY_SECONDS, trickle.act_once)
else:
    every(3600, retire_personas)
