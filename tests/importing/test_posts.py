from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from feedsite.database import query
from feedsite.errors import Invalid
from outbox.models import Event
from posts.models import Post
from tests.oracle import expected_feed
from tests.support.workers import drain
from timelines.importing import readers
from timelines.importing.times import TimeReader

HEADER = "author,content,created_at,external_id,media_urls\n"
POSTS = HEADER + (
    'author," a ""quoted"",\tline\n\\N ",2024-01-02T03:04:05.678Z,,\n'
    'author,pictures,2024-01-01,x1,"https://example.org/a,1.png, https://example.org/b.png"\n'
)


def test_posts_keep_their_text_time_and_media(load, author):
    load("posts", POSTS)
    text, pictures = author.feed()["posts"]
    assert text["content"] == ' a "quoted",\tline\n\\N '
    assert text["created_at"] == "2024-01-02T03:04:05.678Z"
    assert pictures["media_urls"] == ["https://example.org/a,1.png", "https://example.org/b.png"]
    assert author.get(author.path)["post_count"] == 2


@pytest.mark.parametrize("threshold", [1, 100], ids=["pulled", "pushed"])
@pytest.mark.parametrize("max_readers", [0, 100], ids=["all timelines", "its readers' timelines"])
def test_warm_feeds_are_right_afterwards_with_no_fan_out(
    load, reader, author, settings, monkeypatch, threshold, max_readers
):
    monkeypatch.setattr(readers, "MAX_READERS", max_readers)
    settings.FEED_PULL_THRESHOLD = threshold
    reader.follow(author)
    author.post()
    drain()
    since = reader.feed()["poll_cursor"]
    author.feed()
    load("posts", POSTS)
    assert not Event.objects.exists()
    assert len(reader.walk()) == 3
    assert reader.walk() == author.walk() == expected_feed(reader.id)
    assert reader.poll(since)[0] == []


def test_a_second_run_neither_doubles_nor_revives(load, author):
    load("posts", POSTS)
    for post_id in author.walk():
        author.delete(post_id)
    assert load("posts", POSTS).summary == "Imported 0 posts; 2 already there; 0 rejected."
    assert author.walk() == []


def test_ids_that_are_taken_are_drawn_again(load, author):
    for word in ("one", "two"):
        query("SELECT setval('feed_id_sequence', 1000)")
        load("posts", HEADER + "".join(f"author,{word} {n},2024-01-01\n" for n in range(5)))
    assert Post.objects.count() == 10


def test_bad_rows_are_explained(load, author):
    rows = {
        "ghost,x,2024-01-01": "'ghost'",
        "author,,2024-01-01": "needs text or media",
        "author,x\0,2024-01-01": "NUL",
        "author,x,01/02/2024": "--date-order",
        "author,x,2999-01-01": "future",
        "author,x,2024-01-01,,http://example.org/": "https",
    }
    result = load("posts", HEADER + "\n".join([*rows, "author,good,2024-01-01"]))
    assert result.summary == "Imported 1 posts; 0 already there; 6 rejected."
    assert all(
        reason in remark for reason, remark in zip(rows.values(), result.remarks, strict=True)
    )


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-25T14:30:00Z",
        "2024-03-25 15:30:00+01",
        "2024-03-25 14:30:00 UTC",
        "2024/03/25 14:30",
        "25.03.2024 14:30",
        "3/25/2024 2:30 PM",
        "Mon, 25 Mar 2024 09:30:00 -0500",
        "1711377000",
        "1711377000000",
    ],
)
def test_usual_spellings_of_a_time(text):
    assert TimeReader().read(text) == datetime(2024, 3, 25, 14, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "45376",
        "14:30",
        "March 2024",
        "25 Mar 2024 14:30 CST",
        "25 Mar 2024 14:30 GMT+2",
        "1/2/24",
    ],
)
def test_a_time_that_would_need_a_guess_is_refused(text):
    with pytest.raises(Invalid):
        TimeReader().read(text)


def test_options_settle_the_order_and_the_zone():
    paris = ZoneInfo("Europe/Paris")
    assert TimeReader(paris, "dmy").read("01/02/2024") == datetime(2024, 1, 31, 23, tzinfo=UTC)
    assert TimeReader(order="mdy").read("01/02/2024") == datetime(2024, 1, 2, tzinfo=UTC)


def test_a_tsv_that_does_not_quote_is_not_misread(load, author):
    texts = ['"unclosed', "plain", 'a pipe of 5"', '"Hello" she said']
    rows = "author\tcontent\tcreated_at\n" + "".join(f"author\t{t}\t2024-01-01\n" for t in texts)
    remarks = load("posts", rows + 'author\t"two\nlines"\t2024-01-02\n').remarks
    assert ["--plain-quotes" in remark for remark in remarks] == [True, True]
    load("posts", rows, "--plain-quotes")
    assert [post["content"] for post in author.feed()["posts"]] == ["two\nlines", *texts[::-1]]


def test_replies_are_tied_to_their_parents_and_counted(load, author):
    header = "author,content,created_at,external_id,reply_to\n"
    load("posts", header + "author,root,2024-01-01,r,\n")
    (root,) = author.walk()
    rows = "author,a,2024-01-02,a,r\nauthor,b,2024-01-03,b,a\nauthor,c,2024-01-04,c,ghost\n"
    (remark,) = load("posts", header + rows).remarks
    second, first, parent = author.feed()["posts"]
    assert remark.startswith("line 4: rejected: reply_to names 'ghost'")
    assert (second["reply_to"], first["reply_to"]) == (first["post_id"], root)
    assert [post["reply_count"] for post in (second, first, parent)] == [0, 1, 1]


def test_no_import_revives_a_deleted_account(load, author, other):
    author.ok("DELETE", "/v1/users/me")
    drain()
    posts = HEADER + "author,x,2024-01-01\nother,y,2024-01-01\n"
    assert "1 rejected" in load("posts", posts, "--create-users").summary
    assert "1 rejected" in load("users", "external_id\nauthor\nnew\n").summary
