import time

import pytest
from django.db import transaction

from feedsite.keys import KeyFamily
from outbox import cache as cache_module
from outbox.cache import RecordCache
from outbox.invalidation import StaleKeys
from tests.support.workers import at_once

NONE_STALE = StaleKeys([])


class Source:
    def __init__(self):
        self.rows, self.loads, self.after_reading = {1: "old"}, 0, lambda: None
        self.cache = RecordCache("tests", KeyFamily("x"), str, self.load)

    def load(self, ids):
        self.loads += 1
        found = {id_: self.rows[id_] for id_ in ids if id_ in self.rows}
        self.after_reading()
        return found

    def get(self, id_=1):
        return self.cache.get_many([id_], NONE_STALE).get(id_)


@pytest.fixture
def source(site):
    return Source()


def test_a_slow_reader_cannot_write_back_what_was_just_changed(source):
    def change():
        source.rows[1], source.after_reading = "new", lambda: None
        with transaction.atomic():
            source.cache.invalidate([1])

    source.after_reading = change
    assert [source.get(), source.get(), source.get(), source.loads] == ["old", "new", "new", 2]


def test_readers_who_miss_together_load_once(source, monkeypatch):
    monkeypatch.setattr(cache_module, "WAITS_FOR_HOLDER", [0.01] * 200)
    source.after_reading = lambda: time.sleep(0.05)
    assert (at_once(8, lambda _: source.get()), source.loads) == (["old"] * 8, 1)


def test_a_holder_that_died_does_not_stop_a_read(source):
    source.after_reading = lambda: 1 / 0
    with pytest.raises(ZeroDivisionError):
        source.get()
    source.after_reading = lambda: None
    assert source.get() == "old"


def test_asking_for_an_id_early_does_not_hide_it_later(source):
    assert source.get(2) is None
    source.rows[2] = "created"
    assert source.get(2) == "created"
