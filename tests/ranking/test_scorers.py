import re
from pathlib import Path
from unittest import mock

import msgspec
import psutil
import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError

from feedsite.database import query
from feedsite.launcher.waiting import wait_until
from ranking import pipeline, stages
from ranking.models import WeightSet
from ranking.scoring import Weights
from tests.launcher.shell import alive
from tests.moderation.conftest import Staff
from tests.support.people import item_ids
from tests.support.state import another_connection, redis_down


@pytest.fixture
def posts(reader, author):
    reader.follow(author)
    return author.post_many(5)


@pytest.fixture
def order(reader, author, posts, settings):
    """Tells the obedient scorer what to do."""
    settings.FEED_SCORER = "tests.ranking.scorers.obedient"
    assert reader.feed(mode="ranked")["mode"] == "ranked"
    return lambda words: author.edit(posts[0], words)


def assert_falls_back(reader, posts, stage, cause):
    counter = stages.FALLBACKS.labels(stage, cause)._value
    before = counter.get()
    page = reader.feed(mode="ranked", limit=2)
    assert (page["mode"], page["degraded"], counter.get()) == ("chronological", True, before + 1)
    assert item_ids(page["posts"] + reader.feed(cursor=page["next_cursor"])["posts"]) == posts


@pytest.mark.parametrize(
    ("words", "stage"),
    [(words, "scoring") for words in ("raise", "cancel", "none", "crash")]
    + [(words, "diversity") for words in ("short", "nan")],
)
def test_a_broken_scorer_gives_chronological_order(reader, posts, order, words, stage):
    order(words)
    assert_falls_back(reader, posts, stage, "error")


def test_failing_features_or_a_missing_redis_give_chronological_order(reader, posts):
    with mock.patch.object(pipeline, "load_relationships", side_effect=RuntimeError):
        assert_falls_back(reader, posts, "features", "error")
    with redis_down():
        assert_falls_back(reader, posts, "snapshot", "error")


@pytest.mark.parametrize("words", ["sleep", "spin"])
def test_a_scorer_that_hangs_is_ended_and_replaced(reader, posts, order, settings, words):
    def scorers():
        return [
            p for p in alive(psutil.Process().children()) if settings.FEED_SCORER in p.cmdline()
        ]

    before, settings.FEED_RANKING_BUDGET_MS = scorers(), 400
    order(words)
    assert_falls_back(reader, posts, "scoring", "deadline")
    assert wait_until(lambda: len(alive(before)) == len(before) - 1, 5)
    order("behave")
    assert wait_until(lambda: reader.feed(mode="ranked")["mode"] == "ranked", 30)


def test_the_example_in_the_docs(reader, author, settings, tmp_path, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "ranking.md").read_text()
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    assert len(example.splitlines()) <= 20
    settings.FEED_SCORER = re.search(r"FEED_SCORER=([\w.]+)", page)[1]
    (tmp_path / f"{settings.FEED_SCORER.partition('.')[0]}.py").write_text(example)
    monkeypatch.syspath_prepend(tmp_path)
    reader.follow(author)
    question, statement = author.post("Any ideas?"), author.post("No.")
    shown = reader.feed(mode="ranked", explain="true")["posts"]
    assert item_ids(shown) == [question, statement]
    assert shown[0]["score_parts"]["unanswered"] > 0


def test_a_scorer_that_cannot_be_imported_stops_the_start(settings):
    settings.FEED_SCORER = "nowhere.score"
    with pytest.raises(SystemCheckError, match="FEED_SCORER"):
        call_command("check")


def test_an_admin_edits_activates_and_rolls_back_weights(reader, author):
    admin, listing = Staff("superuser", is_superuser=True), "/admin/ranking/weightset/"
    reader.follow(author)
    picture, text = author.post(media_urls=["https://example.org/a.png"]), author.post()

    def served():
        page = reader.feed(mode="ranked", explain="true")
        return page["weights_version"], page["posts"][0]["item_id"]

    def save(**changes):
        return admin.post(
            f"{listing}add/", {**msgspec.structs.asdict(Weights()), **changes}
        ).status_code

    assert [save(media=-5), save(media=5), save(recency=0), save(media="nan")] == [
        302,
        302,
        200,
        200,
    ]
    first, second = WeightSet.objects.order_by("id").values_list("id", flat=True)
    assert served() == (0, picture)
    for action, version, expected in [
        ("make_active", first, (first, text)),
        ("make_active", second, (second, picture)),
        ("withdraw", second, (first, text)),
        ("withdraw", first, (0, picture)),
    ]:
        assert (
            admin.post(
                listing, {"action": action, "_selected_action": version}, follow=True
            ).status_code
            == 200
        )
        assert served() == expected
    assert admin.post(f"{listing}{first}/change/", {"media": 1}).status_code == 403
    assert Staff("moderator").get(listing).status_code == 403


def test_features_that_wait_on_a_locked_table_are_given_up(reader, posts, settings):
    reader.feed(mode="ranked")
    settings.FEED_RANKING_BUDGET_MS = 300
    with another_connection() as other:
        other.execute("LOCK TABLE ranking_affinity")
        assert_falls_back(reader, posts, "features", "deadline")
        assert wait_until(lambda: not query("SELECT FROM pg_locks WHERE NOT granted"), 5)
    assert reader.feed(mode="ranked")["mode"] == "ranked"
