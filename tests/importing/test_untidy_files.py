"""Files that could be misread without a word."""

import pytest
from django.core.management import CommandError

from graph.models import Account
from posts.models import Post
from tests.importing.test_round_trip import export
from tests.support.people import Service
from tests.support.state import reset_everything
from tests.support.workers import drain
from timelines.importing.users import UserImporter

OLD_POSTS = "author,content,created_at\nauthor,kept,2024-01-01\nauthor,gone,2024-01-02"


def test_times_at_the_ends_of_the_calendar_break_no_page(load, reader, author):
    reader.follow(author)
    rows = "author,never,2024-01-01,0001-01-01 00:00:00\nauthor,early,2024-01-01,0002-01-01"
    result = load("posts", f"author,content,created_at,edited_at\n{rows}", "--timezone=CET")
    assert result.remarks == ["line 3: rejected: edited_at is before 1970."]
    assert [post["edited_at"] for post in reader.feed()["posts"]] == [None]
    load("muted_words", "user,phrase,expires_at\nreader,x,9999-12-31T23:59:59-05:00")
    assert reader.get("/v1/muted-words")["muted_words"][0]["expires_at"].startswith("9999-01-01")


@pytest.mark.parametrize("time", ["202401011230", "2024-03-25 14.30", "25 Mar 2024 14.30"])
def test_a_time_with_two_readings_is_rejected(load, author, time):
    result = load("posts", f"{OLD_POSTS}\nauthor,x,{time}")
    assert result.summary.endswith("1 rejected.")
    assert "Write it like" in result.remarks[0]


@pytest.mark.parametrize(
    "text",
    [
        "Exported follows, March 2024\nann,bob",
        "who,whom\n1,2",
        "user_id,follows_id\nann,bob",
        "user_id,followed_user\nann,bob",
    ],
)
def test_a_title_or_a_strange_header_becomes_no_account(load, text):
    with pytest.raises(CommandError, match="No header with the columns follower, followee"):
        load("follows", text, "--create-users")
    assert not Account.objects.exists()


def test_a_title_above_json_lines_makes_no_difference(load):
    result = load("users", 'All users\n\n{"external_id": "a", "handle": "ann"}\n{"handle": "b"}')
    assert result.remarks == ["line 4: rejected: The object has no external_id."]


def test_a_stray_quote_gives_no_one_the_words_of_another(load, author, other):
    joined = 'author,"Hi,2024-01-01\nother,mine,2024-01-02\nother,it is 27",2024-01-03'
    prose = 'author,"one, two\nthree, four",2024-01-04'
    result = load("posts", f"author,content,created_at\n{joined}\n{prose}")
    assert "A quote joins this row to those up to line 4" in result.remarks[0]
    assert [post.content for post in Post.objects.all()] == ["one, two\nthree, four"]


def test_a_broken_line_makes_no_one_public(load):
    result = load("users", "external_id,handle,bio,is_private\n7,g,one\ntwo,true\n8,h,,true")
    assert result.remarks[0].startswith("lines 2-3: rejected: The row ends before its is_private.")
    assert list(Account.objects.values_list("external_id", "is_private")) == [("8", True)]


def test_the_empty_values_of_a_dump_decide_nothing(load):
    rows = "a,NULL,\\N,NULL\nb,,,\\N\nc,,,false\nd,,,spam"
    result = load("users", f"external_id,display_name,bio,suspension_reason\n{rows}")
    assert result.summary.endswith("Suspended or taken down, as the file says: 1.")
    assert [a.external_id for a in Account.objects.all() if a.is_suspended] == ["d"]
    assert Account.objects.values_list("display_name", "bio").get(external_id="a") == ("NULL", "")
    rows = "a,NULL,2024-01-01,NULL,NULL\na,two,2024-01-01,NULL,NULL"
    load("posts", f"author,content,created_at,external_id,takedown_reason\n{rows}")
    assert {post.content for post in Post.objects.filter(taken_down_at=None)} == {"NULL", "two"}


def test_an_erased_post_stays_so_when_its_authors_id_is_used_again(load, service, author):
    load("posts", OLD_POSTS)
    author.ok("DELETE", "/v1/users/me"), drain()
    service.ok("PUT", "/v1/users/ext:author", {"handle": "again"})
    assert load("posts", OLD_POSTS).summary.startswith("Imported 0 posts; 2 already there")


def test_an_export_carries_an_account_that_took_over_an_id(
    load, service, author, tmp_path, monkeypatch
):
    author.ok("DELETE", "/v1/users/me")
    service.ok("PUT", "/v1/users/ext:author", {"handle": "again"})
    users = export(tmp_path, "csv")["users"]
    reset_everything()
    monkeypatch.setattr(UserImporter, "batch_size", 1)
    assert load("users", users).remarks == []
    assert Account.objects.get(external_id="author").handle == "again"


def test_a_moved_site_knows_the_files_that_the_old_one_read(load, service, tmp_path):
    load("posts", OLD_POSTS, "--create-users")
    service.acting_as("ext:author").delete(f"p_{Post.objects.get(content='gone').id}")
    files = export(tmp_path, "csv")
    reset_everything()
    load("users", files["users"]), load("posts", files["posts"])
    assert load("posts", OLD_POSTS).summary.startswith("Imported 0 posts; 2 already there")
    load("users", "external_id,is_private\nauthor,true")
    assert Service().get("/v1/users/ext:author")["is_private"]


def test_the_api_knows_an_imported_post_again(load, service, author):
    load("posts", "author,content,created_at,external_id\nauthor,x,2024-01-01,7")
    again = service.acting_as(author).post("x", external_id="7", created_at="2024-01-01T00:00:00Z")
    assert again == f"p_{Post.objects.get().id}"
