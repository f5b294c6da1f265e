"""Likes, reposts, blocks and mutes on a live site; JSON Lines; dry runs."""

import pytest
from django.core.management import CommandError

from tests.oracle import expected_feed
from tests.support.state import everything_stored
from tests.support.workers import drain
from timelines.importing.posts import PostImporter


@pytest.fixture
def post(service, reader, author, other):
    reader.follow(other)
    post_id = service.acting_as(author).post(external_id="1", created_at="2024-01-01T00:00:00Z")
    drain()
    reader.feed(), reader.view(post_id), other.feed()
    return post_id


def test_likes_and_reposts_show_at_once_in_warm_feeds(load, reader, other, post):
    assert (
        load("likes", "User;Post\nreader;1\nreader;1\nother;2\nnobody;1")
        .remarks[0]
        .startswith("line 3: skipped")
    )
    rows = "user,post,created_at\nother,1,2024-01-02\nreader,1,2024-01-03"
    load("reposts", rows)
    (shown,) = reader.feed()["posts"]
    assert [shown["item_id"]] == expected_feed(reader.id)
    assert [shown[name] for name in ("like_count", "repost_count", "liked", "reposted")] == [
        1,
        2,
        True,
        True,
    ]
    other.undo_repost(post)
    assert load("reposts", rows).summary.startswith("Imported 0 ")
    drain()
    assert (reader.walk(), reader.view(post)["repost_count"]) == (expected_feed(reader.id), 1)


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("blocks", "user,target\nother,reader"),
        ("mutes", "user,target\nreader,other"),
        ("muted_words", "user,phrase\nreader,HELLO"),
    ],
)
def test_what_is_shut_out_goes_at_once(load, reader, other, post, kind, rows):
    other.post()
    drain()
    assert len(reader.walk()) == 1
    load(kind, rows)
    assert (reader.walk(), reader.get("/v1/users/me")["following_count"]) == ([], kind != "blocks")


def test_json_lines_take_numbers_lists_and_objects_and_name_each_bad_line(load, author):
    lines = [
        '\ufeff{"Author": "author", "content": "a\\r\\nb", "createdAt": 1700000000,'
        ' "externalId": 7, "data": {"n": 1.10}, "mood": 1}',
        "",
        '{"author": "author", "content": "x"}',
        '{"author": "author", "content": "x", ',
        '{"author": "author", "content": "\\u0000", "created_at": "2024-01-01"}',
        '{"author": "author", "content": "", "created_at": "2024-01-01",'
        ' "media_urls": ["https://a.example/1"], "reply_to": 7}',
    ]
    result = load("posts", "\r\n".join(lines))
    assert [remark[:17] for remark in result.remarks] == [
        "Ignoring the colu",
        *(f"line {n}: rejected:" for n in (3, 4, 5)),
    ]
    reply, first = author.feed()["posts"]
    assert (first["content"], first["data"], reply["reply_to"]) == (
        "a\r\nb",
        {"n": 1.1},
        first["post_id"],
    )
    with pytest.raises(CommandError, match="one object a line"):
        load("posts", '[\n{"author": "author"}]')


def test_a_dry_run_reports_what_the_import_does_and_stores_nothing(load, monkeypatch):
    monkeypatch.setattr(PostImporter, "batch_size", 2)
    chain = [f"writer,{n},2024-01-0{n},{n},{n - 1 or ''}" for n in range(7, 0, -1)]
    rows = "\n".join(
        [
            "author,content,created_at,external_id,reply_to",
            *chain,
            chain[-1],
            "writer,x,2024-01-01,9,8",
        ]
    )
    before, rehearsed = everything_stored(), load("posts", rows, "--create-users", "--dry-run")
    assert everything_stored() == before
    real = load("posts", rows, "--create-users")
    assert real.summary.startswith("Imported 7 posts; 1 already there; 1 rejected. Created 1 ")
    assert rehearsed.summary == f"Dry run, so nothing is stored. {real.summary}"
    assert [remark[:16] for remark in rehearsed.remarks] == [remark[:16] for remark in real.remarks]
