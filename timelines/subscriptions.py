from outbox.chores import every
from outbox.events import BULK, FANOUT, subscribe
from posts.writing import POST_CREATED, POST_DELETED
from timelines.delivery import clean_up_post, deliver_post
from timelines.fanout import CHUNK, PLAN, plan_chunks, run_chunk
from timelines.pull_list import prune_pull_list
from timelines.settling import record_settled_mark
from timelines.signals import CONSUMER

subscribe(CONSUMER, POST_CREATED, deliver_post, FANOUT)
subscribe(CONSUMER, POST_DELETED, clean_up_post, FANOUT)
subscribe(CONSUMER, PLAN, plan_chunks, BULK)
subscribe(CONSUMER, CHUNK, run_chunk, BULK)

every(1, record_settled_mark)
every(3600, prune_pull_list)
