"""The whole way round: HTTP, the outbox, beat, the broker, a worker, Redis, and HTTP again."""

import json
from http.client import HTTPConnection
from urllib.parse import urlsplit

from feedsite.launcher.waiting import wait_until
from outbox.backlog import measure_backlog
from posts.models import Post
from tests.support.factories import add_followers
from tests.support.people import item_ids, number
from tests.support.processes import real_processes
from tests.support.state import stored_timeline
from timelines import store
from timelines.fanout import CHUNK_SIZE

ODD_TYPE = {"Content-Type": "text/plain; charset=hex; a*=bogus''%ff"}


def call(url, person, method, path, body=None):
    web = HTTPConnection(urlsplit(url).netloc, timeout=10)
    try:
        # An iterable body is sent chunked, with no Content-Length.
        web.request(
            method, path, body and [json.dumps(body).encode()], {**person.headers, **ODD_TYPE}
        )
        return json.load(web.getresponse())
    finally:
        web.close()


def drained():
    return wait_until(lambda: measure_backlog().pending == 0, 60)


def test_posts_reach_timelines_through_beat_and_a_worker(stack, reader, author, other):
    crowd = add_followers(author.id, CHUNK_SIZE + 10)
    for reader_id in crowd[::100]:
        store.rebuild(reader_id, 0, lambda count: [])
    reader.follow(author, other)
    reader.feed()
    waiting = other.post("written while nothing was running")
    with real_processes(stack) as services:
        chunked = call(services.url, author, "POST", "/v1/posts", {"content": "hello"})["post_id"]
        assert drained()
        assert stored_timeline(reader.id) == [number(chunked), number(waiting)]
        assert store.push(number(chunked), crowd) == store.Pushed(0, len(crowd[::100]))
        assert set(Post.objects.values_list("route", flat=True)) == {"push"}
        feed = call(services.url, reader, "GET", "/v1/feed")
        assert item_ids(feed["posts"]) == [chunked, waiting]

        too_big = call(services.url, author, "POST", "/v1/posts", {"content": "x" * 2**20})
        assert too_big["error"]["code"] == "too_large"

        author.delete(chunked)
        assert drained()
        assert stored_timeline(reader.id) == [number(waiting)]
