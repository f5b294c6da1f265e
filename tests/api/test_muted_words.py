import time
from datetime import timedelta

import pytest
from django.utils import timezone

from graph import muted_words
from graph.wording import fold, holds_any


@pytest.mark.parametrize(
    ("phrase", "text", "matches"),
    [
        ("cat", "My CAT, again", True),
        ("cat", "concatenate cats bobcat cat_5", False),
        ("cat", "concat, then a cat", True),
        ("cat", "#cat", True),
        ("#cat", "a cat", False),
        pytest.param("a" * 100, "a" * 5000, False, id="thousands of near misses"),
        ("c++", "I like C++.", True),
        (".*", "anything", False),
        ("black cat", "a Black\n  cat", True),
        ("STRASSE", "die Straße", True),
        ("café", "CAFE\u0301 noir", True),
        ("cafe", "cafe\u0301", False),
        ("кот", "КОТ спит", True),
        ("кот", "который", False),
        ("ΟΔΟΣ", "η οδος", True),
        ("istanbul", "İSTANBUL", True),
        ("قطة", "هذه قطة صغيرة", True),
        ("कम", "कमी है", False),
        ("कम", "बहुत कम है", True),
        ("猫", "我的猫很可爱", True),
        ("ネコ", "うちのﾈｺです", True),
        ("แมว", "ฉันรักแมวมาก", True),
        ("cat", "新しいcatを", True),
        ("cat", "ＣＡＴ", True),
        ("cat", "c\u200bat", True),
        ("🦈", "look🦈🦈", True),
        ("don't", "Don\u2019t", True),
    ],
)
def test_whole_words_in_any_case_and_script(phrase, text, matches):
    assert holds_any(text, [fold(phrase)]) == matches


def test_a_muted_word_expires_by_itself(reader, author):
    reader.follow(author)
    post_id = author.post("the final score")
    expiry = timezone.now() + timedelta(seconds=1)
    reader.mute_word("score", expires_at=expiry.isoformat())
    assert reader.walk() == []
    time.sleep((expiry - timezone.now()).total_seconds() + 0.01)
    assert reader.walk() == [post_id]
    assert reader.get("/v1/muted-words") == {"muted_words": []}


def test_the_list_is_its_owners_alone(reader, other, monkeypatch):
    monkeypatch.setattr(muted_words, "MAX_PHRASES", 1)
    word = reader.mute_word("Tea")
    assert reader.mute_word("TEA") == word
    listed = [{"id": word, "phrase": "TEA", "expires_at": None}]
    assert other.refused("DELETE", f"/v1/muted-words/{word}")[0] == 404
    for fields, field in [
        ({"phrase": " \u200b"}, "phrase"),
        ({"phrase": "another"}, "phrase"),
        ({"phrase": "tea", "expires_at": "2020-01-01T00:00:00Z"}, "expires_at"),
    ]:
        assert reader.refused("POST", "/v1/muted-words", fields)[::2] == (400, field)
    assert reader.get("/v1/muted-words")["muted_words"] == listed
