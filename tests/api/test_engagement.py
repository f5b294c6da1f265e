from django.db import connection, transaction

from outbox.models import Event
from posts.models import CountChange, Post
from tests.support.people import item_ids, join, number
from tests.support.state import redis_down
from tests.support.workers import at_once, drain, run_handler, work_once


def counts(post):
    return post["like_count"], post["reply_count"], post["repost_count"]


def test_marks_show_at_once_and_counts_follow(reader, author, other):
    post_id = author.post()
    assert counts(other.view(post_id)) == (0, 0, 0)
    for _ in range(2):
        assert reader.like(post_id)["liked"]
        reader.repost(post_id)
    reply = reader.reply(post_id)
    assert [reader.view(post_id)[mark] for mark in ("liked", "reposted")] == [True, True]
    assert [other.view(post_id)[mark] for mark in ("liked", "reposted")] == [False, False]
    drain()
    assert counts(other.view(post_id)) == (1, 1, 1)
    for _ in range(2):
        reader.unlike(post_id), reader.undo_repost(post_id)
    reader.delete(reply)
    assert [reader.view(post_id)[mark] for mark in ("liked", "reposted")] == [False, False]
    drain()
    assert counts(other.view(post_id)) == (0, 0, 0)


def test_two_hundred_likes_neither_wait_for_the_posts_row_nor_get_lost(author):
    post_id = author.post()
    fans = [join(f"fan_{index}") for index in range(200)]

    def like_in_turn(lane):
        connection.cursor().execute("SET lock_timeout = '2s'")
        for fan in fans[lane::40]:
            fan.like(post_id)

    with transaction.atomic():
        # As a worker does while it adds to the count. Any like that needed the row would time out.
        Post.objects.select_for_update(no_key=True).get(id=number(post_id))
        at_once(40, like_in_turn)
    at_once(4, lambda _: work_once())
    drain()
    assert author.view(post_id)["like_count"] == 200
    assert not CountChange.objects.exists()


def test_counts_converge_when_workers_race_likes_and_repeat_themselves(author):
    post_id = author.post()
    fans = [join(f"fan_{index}") for index in range(12)]

    def act(index):
        for _ in range(5):
            if index < len(fans):
                fans[index].unlike(post_id), fans[index].like(post_id)
            else:
                author.view(post_id)
                for event in Event.objects.filter(consumer="counts")[:3]:
                    run_handler(event)

    at_once(len(fans) + 3, act)
    drain()
    assert author.view(post_id)["like_count"] == len(fans)


def test_a_count_that_redis_missed_is_refreshed_on_the_retry(reader, author):
    author.view(post_id := author.post())
    reader.like(post_id)
    with redis_down():
        work_once()
    drain()
    assert author.view(post_id)["like_count"] == 1


def test_a_double_tap_makes_one_repost(reader, author):
    post_id = author.post()
    at_once(6, lambda _: reader.repost(post_id))
    drain()
    assert (Post.objects.count(), author.view(post_id)["repost_count"]) == (2, 1)


def test_engaging_with_a_repost_reaches_its_original(reader, author, other):
    repost = other.repost(post_id := author.post())
    assert (
        reader.like(repost)["item_id"] == reader.view(reader.reply(repost))["reply_to"] == post_id
    )
    reader.unlike(repost)
    assert reader.view(post_id)["liked"] is False
    assert other.refused("PATCH", f"/v1/posts/{repost}", {"content": "x"})[0] == 400


def test_a_thread_is_oldest_first_and_leaves_out_what_may_not_be_seen(reader, author, other):
    post_id = author.post()
    replies = [(person, person.reply(post_id)) for person in (author, other, other, reader, other)]
    path = f"/v1/posts/{post_id}/replies"
    assert item_ids(reader.collect(path, limit=2)) == [reply for _, reply in replies]
    other.block(reader)
    page = reader.get(path, limit=2)
    assert item_ids(page["posts"]) == [reply for person, reply in replies if person != other]
    assert page["has_more"] is False


def test_a_retried_reply_succeeds_after_its_parent_is_gone(reader, author):
    body, key = {"content": "x", "reply_to": author.post()}, {"Idempotency-Key": "k"}
    first = reader.ok("POST", "/v1/posts", body, key)
    author.delete(body["reply_to"])
    assert reader.ok("POST", "/v1/posts", body, key) == first
    assert reader.refused("POST", "/v1/posts", body) == (404, "not_found", "reply_to")
