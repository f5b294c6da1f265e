import gzip
from functools import partial

import pytest
from django.core.management import CommandError, call_command

from graph import follows
from graph.models import Account, Follow
from timelines.importing.follows import FollowImporter

CLEAN = "follower,followee\na,b\nb,ç\n"

# With no time in it, so that every process collects the same tests.
compress = partial(gzip.compress, mtime=0)


def stored():
    return set(Follow.objects.values_list("follower__external_id", "followee__external_id"))


@pytest.mark.parametrize(
    "data",
    [
        CLEAN,
        compress(CLEAN.encode()),
        "a\tb\nb\tç",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nFollower;Followee\na;b\n;\n\nb;ç\n",
        "Who follows whom, May\n\n followee , FOLLOWER\nb , a\nç, b\n",
        '"follower","followee",,\n"a","b",,\n"b","ç",,\n',
        "# a graph\n# FromNodeId\tToNodeId\na\tb\nb\tç\n",
    ],
)
def test_files_as_people_save_them(load, data):
    assert load("follows", data, "--create-users").remarks == []
    assert stored() == {("a", "b"), ("b", "ç")}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "the file is empty"),
        ("source,target\na,b\n", "begins 'source,target'"),
        ("follower_id,following_id\na,b\n", "No header with the columns follower, followee"),
        ("follower,followee,follower\na,b,c\n", "follower twice"),
        (CLEAN.encode("utf-16"), "--encoding"),
        (compress(CLEAN.encode())[:-9], "cut short"),
        ("x" * 200_000, "over 100,000 characters"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_read_says_why(load, data, message):
    with pytest.raises(CommandError, match=message):
        load("follows", data, "--create-users")
    assert not Account.objects.exists()


def test_a_row_in_another_encoding_is_rejected_alone(load):
    (remark,) = load("follows", CLEAN.encode("cp1252"), "--create-users").remarks
    assert remark.startswith("line 3: rejected")
    assert "--encoding cp1252" in remark
    assert stored() == {("a", "b")}


def test_another_encoding_can_be_named(load):
    load("follows", CLEAN.encode("utf-16"), "--create-users", "--encoding", "utf-16")
    assert ("b", "ç") in stored()


def test_a_missing_file(site, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("import_data", "follows", tmp_path / "absent.csv")


@pytest.mark.parametrize("batch_size", [2, 100])
def test_bad_rows_get_their_line_and_reason_and_stop_nothing(
    load, reader, author, other, monkeypatch, batch_size
):
    monkeypatch.setattr(FollowImporter, "batch_size", batch_size)
    rows = ["reader,author", "reader,ghost", "reader,reader", "reader,author", "other", "a,b,c"]
    result = load("follows", "\n".join([*rows, '"other"x,reader', "other,author"]))
    assert result.summary == "Imported 2 follows; 1 already there; 5 rejected."
    reasons = ["'ghost'", "follow itself", "duplicate", "followee is empty", "3 cells", "quote"]
    for line, (remark, reason) in enumerate(zip(result.remarks, reasons, strict=True), start=2):
        assert remark.startswith(f"line {line}: ")
        assert reason in remark
    assert reader.get(author.path)["follower_count"] == 2


def test_a_second_run_adds_nothing(load):
    load("follows", CLEAN, "--create-users")
    again = load("follows", CLEAN, "--create-users")
    assert again.remarks == ["lines 2-3: skipped: A duplicate: this follow is already there."]
    assert Account.objects.get(external_id="b").follower_count == 1


def test_the_follow_limit_holds(load, monkeypatch):
    monkeypatch.setattr(follows, "MAX_FOLLOWING", 2)
    result = load("follows", "a,b\na,c\na,d\n", "--create-users")
    assert result.remarks == ["line 3: rejected: An account can follow up to 2 others."]


def test_a_warm_feed_gains_the_imported_follow(load, reader, author):
    post_id = author.post()
    assert reader.walk() == []
    load("follows", "reader,author\n")
    assert reader.walk() == [post_id]


def test_a_file_with_no_good_row_fails(load):
    with pytest.raises(CommandError, match="Every row was rejected"):
        load("follows", CLEAN)


def test_blocks_hold_and_requests_become_follows(load, reader, author, other):
    other.block(reader)
    author.edit_profile(is_private=True)
    reader.follow(author)
    result = load("follows", "reader,other\nreader,author\n")
    assert result.remarks == ["line 1: rejected: There is a block between these accounts."]
    seen = reader.get(author.path)
    assert (seen["following"], seen["requested"]) == (True, False)
