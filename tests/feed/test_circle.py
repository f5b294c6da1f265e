import random

from feedsite.packing import pack_ids, unpack_ids
from graph import circle
from tests.support.workers import drain


def test_a_wide_circle_is_the_same_set():
    chance = random.Random(1)
    ids = [2**62 + offset for offset in range(4000)]
    me, *following = chance.sample(ids[5:-5], circle.MAX_HASHED + 50)
    wide, plain = circle.circle_of(me, unpack_ids(pack_ids(sorted(following)))), {me, *following}
    assert not isinstance(wide, set)
    assert (set(wide), len(wide), wide.intersection(())) == (plain, len(plain), set())
    assert {id_ for id_ in ids if id_ in wide} == wide.intersection(ids) == plain


def test_a_wide_circle_gives_the_same_feed(reader, author, other, settings, monkeypatch):
    settings.FEED_PULL_THRESHOLD = 2
    reader.follow(author, other), author.follow(other), reader.feed()
    post = other.post()
    author.reply(post), author.repost(post), reader.post(), other.post()
    drain()
    expected = reader.walk()
    monkeypatch.setattr(circle, "MAX_HASHED", 0)
    assert reader.walk() == expected != []
