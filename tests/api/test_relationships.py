from graph.models import Block, Follow
from tests.support.people import join
from tests.support.workers import at_once

FLAGS = ("following", "requested", "followed_by", "blocked", "muted")


def standing(person, towards):
    user = person.get(towards.path)
    return {flag for flag in FLAGS if user[flag]}


def handles(person, path):
    return [user["handle"] for user in person.collect(path, "users", limit=1)]


def test_a_private_account_approves_declines_and_removes(reader, author, other):
    author.edit_profile(is_private=True)
    post_id = author.post()
    reader.follow(author, author), other.follow(author)
    assert (standing(reader, author), reader.walk()) == ({"requested"}, [])
    assert handles(author, "/v1/follow-requests") == ["other", "reader"]
    for _ in range(2):
        author.ok("PUT", "/v1/follow-requests/@reader")
        author.ok("DELETE", "/v1/follow-requests/@other")
    assert author.refused("PUT", "/v1/follow-requests/@other")[0] == 404
    assert (standing(reader, author), reader.walk()) == ({"following"}, [post_id])
    assert (standing(other, author), handles(author, "/v1/follow-requests")) == (set(), [])
    author.ok("DELETE", "/v1/followers/@reader")
    assert (reader.walk(), reader.view(post_id)) == ([], None)


def test_a_block_ends_follows_both_ways_and_unblocking_does_not_restore_them(reader, author):
    reader.follow(author), author.follow(reader)
    author.block(reader)
    assert (standing(author, reader), standing(reader, author)) == ({"blocked"}, set())
    for one, other in ((reader, author), (author, reader)):
        assert one.refused("PUT", f"{other.path}/follow")[:2] == (403, "blocked")
        assert one.get(one.path)["follower_count"] == 0
    assert handles(author, "/v1/blocks") == ["reader"]
    author.ok("DELETE", f"{reader.path}/block")
    assert standing(author, reader) == set()
    reader.follow(author)


def test_a_follow_that_races_a_block_never_survives_it(author):
    for index in range(10):
        pest = join(f"pest_{index}")
        calls = [(author, f"{pest.path}/block"), (pest, f"{author.path}/follow")]
        at_once(2, lambda side, calls=calls: calls[side][0].send("PUT", calls[side][1]))
    assert (Block.objects.count(), Follow.objects.count()) == (10, 0)


def test_lists_leave_out_the_blocked_and_the_suspended(reader, author, other, service):
    third = join("third")
    for person in (reader, other, third):
        person.follow(author)
    other.block(reader), reader.mute(third), service.suspend(third)
    assert handles(reader, f"{author.path}/followers") == ["reader"]
    assert handles(reader, "/v1/mutes") == ["third"]
    reader.ok("DELETE", f"{third.path}/mute")
    assert handles(reader, "/v1/mutes") == []
