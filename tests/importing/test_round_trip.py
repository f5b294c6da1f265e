import csv
import io
import json
import re

import pytest
from django.core.management import call_command
from django.test import Client

from graph.models import Account
from outbox.models import Event, Webhook
from outbox.webhooks.delivery import EVENT_TYPES
from ranking.models import Affinity
from tests.support.people import Service, join
from tests.support.state import reset_everything
from tests.support.workers import drain
from timelines.importing.kinds import IMPORTERS

AWKWARD = ["=1+1", "'=quoted", " @pad ", "-1", "a\r\nb\tc\\t", '"q",;\n\n\t=x', "'plain", "\\r"]


@pytest.fixture
def community(service, reader, author, other):
    nameless, leaver = join("nameless", external_id=None), join("leaver")
    hermit, outcast = join("hermit", is_private=True), join("outcast", display_name=" =x ")
    reader.follow(author, other, nameless, leaver, hermit, outcast), nameless.follow(author, hermit)
    hermit.ok("PUT", "/v1/follow-requests/@nameless"), hermit.post("private")
    posts = [author.post(text) for text in AWKWARD]
    backend = service.acting_as(author)
    backend.post("x", external_id="-1", data={"n": 1.5}, media_urls=["https://a.example/1,2"])
    backend.reply(posts[0], "dated before its parent", created_at="2020-01-01T00:00:00Z")
    other.reply(posts[1]), nameless.reply(leaver.post()), leaver.like(posts[0]), outcast.post()
    (
        nameless.repost(posts[2]),
        other.repost(posts[2]),
        reader.repost(posts[3]),
        reader.like(posts[0]),
    )
    (
        service.take_down(other.reply(posts[0], "bad")),
        author.delete(posts[1]),
        author.edit(posts[4], AWKWARD[4] + "!"),
    )
    service.suspend(outcast, explanation="=see rules"), leaver.ok("DELETE", "/v1/users/me")
    (
        nameless.mute(other),
        other.block(outcast),
        nameless.mute_word("+plain"),
        reader.mute_word("pad"),
    )
    drain()


def everything_seen():
    backend, seen = Service(), {}
    for account in Account.objects.filter(deleted_at=None):
        person = backend.acting_as(f"u_{account.id}")
        if account.is_suspended:
            seen[account.id] = person.send("GET", "/v1/feed").json()
            continue
        seen[account.id] = [
            person.get("/v1/users/me"),
            person.collect("/v1/feed"),
            [word["phrase"] for word in person.get("/v1/muted-words")["muted_words"]],
            [notice["message"] for notice in person.collect("/v1/notices", "notices")],
            *(
                person.collect(f"/v1/{path}", "users")
                for path in ("users/me/followers", "follow-requests", "blocks", "mutes")
            ),
        ]
    return seen


def export(folder, ending):
    for kind in IMPORTERS:
        call_command("export_data", kind, folder / f"{kind}.{ending}", stdout=io.StringIO())
    return {kind: (folder / f"{kind}.{ending}").read_bytes() for kind in IMPORTERS}


@pytest.mark.parametrize("ending", ["csv", "tsv.gz", "jsonl"])
def test_an_export_reproduces_the_site_and_adds_nothing_to_its_own(
    community, load, tmp_path, ending
):
    before, files = everything_seen(), export(tmp_path, ending)
    ties = set(Affinity.objects.values_list("actor_id", "target_id"))
    assert [load(kind, data).summary[:11] for kind, data in files.items()] == ["Imported 0 "] * 8
    reset_everything()
    Webhook.objects.create(name="all", url="http://127.0.0.1:1/", event_types=list(EVENT_TYPES))
    for kind, data in files.items():
        rehearsed, real = load(kind, data, "--dry-run"), load(kind, data)
        assert (real.remarks, rehearsed.summary.endswith(real.summary)) == ([], True)
        assert "Imported 0 " not in real.summary
    assert not Event.objects.filter(consumer__in=["webhooks", "timelines"]).exists()
    drain()
    assert everything_seen() == before
    assert set(Affinity.objects.values_list("actor_id", "target_id")) == ties
    assert "was deleted" in load("users", "external_id\nleaver\nreader").remarks[0]
    Service().ok("DELETE", "/v1/users/@outcast/suspension")


def test_no_exported_cell_is_a_formula(community, tmp_path):
    files = export(tmp_path, "csv").values()
    cells = [
        cell for data in files for row in csv.reader(io.StringIO(data.decode())) for cell in row
    ]
    assert "'=1+1" in cells
    assert [cell for cell in cells if re.match(r"\s*[=+\-@]", cell)] == []


def test_an_apostrophe_in_someone_elses_file_is_text(load, author):
    load("posts", "author,content,created_at\nauthor,'=1\\t,2024-01-01")
    assert author.feed()["posts"][0]["content"] == "'=1\\t"


def test_an_old_export_brings_back_nothing_that_was_undone(load, reader, author, other, tmp_path):
    post_id, doomed = author.post(), author.post()
    reader.follow(author), reader.block(other), reader.mute(author), reader.like(post_id)
    word = reader.mute_word("spoiler")
    reader.repost(post_id), reader.like(doomed)
    files = export(tmp_path, "jsonl")
    (
        reader.unfollow(author),
        reader.unlike(post_id),
        reader.undo_repost(post_id),
        author.delete(doomed),
    )
    for path in (f"{other.path}/block", f"{author.path}/mute", f"/v1/muted-words/{word}"):
        reader.ok("DELETE", path)
    assert [load(kind, data).summary[:11] for kind, data in files.items()] == ["Imported 0 "] * 8


def test_a_person_downloads_their_own_data_and_no_one_elses(community, reader):
    browser = Client()
    browser.force_login(reader.account)
    text = reader.send("GET", "/v1/export").getvalue()
    assert browser.post("/settings/download").getvalue() == text
    rows = [json.loads(line) for line in text.splitlines()]
    assert {row["kind"] for row in rows} == {"users", "follows", "reposts", "likes", "muted_words"}
    assert {row.get("user") or row.get("follower") or row["handle"] for row in rows} == {
        "@reader",
        "reader",
    }
    assert {row["followee"] for row in rows if "followee" in row} >= {"@author", "@nameless"}
