import time
from datetime import timedelta

import pytest
from django.db import IntegrityError
from django.test import Client
from django.utils import timezone

from feedsite.database import execute
from graph.accounts import create_account
from posts.models import Case, Decision
from posts.moderation import evidence
from tests.moderation.conftest import Staff
from tests.support.people import Caller, Person, join, number
from tests.support.state import everything_stored
from tests.support.workers import at_once, drain


@pytest.fixture
def reported(reader, author, other):
    """A post between two others in a warm feed, with two reports."""
    reader.follow(author)
    author.post("before")
    post_id = author.post("objectionable")
    author.post("after")
    drain()
    reader.feed()
    for person in (reader, other, other):
        person.report(post_id=post_id)
    return post_id


def texts(person):
    return [post["content"] for post in person.feed()["posts"]]


def open_cases():
    return list(Case.objects.filter(closed_by=None).order_by("id"))


def log():
    return list(Decision.objects.order_by("id").values_list("action", flat=True))


def test_a_takedown_and_its_undoing(moderator, reader, author, reported):
    (case,) = open_cases()
    assert case.report_count == 2
    moderator.decide("take_down", "case", case.id, reason="copyright", explanation="Ref. 12.")
    assert (texts(reader), author.view(reported), open_cases()) == (["after", "before"], None, [])
    (notice,) = author.get("/v1/notices")["notices"]
    assert (notice["action"], notice["post_id"]) == ("take_down", reported)
    assert notice["message"].endswith("Reason: a copyright or trade mark claim. Ref. 12.")
    browser = Client()
    browser.force_login(author.account)
    assert notice["message"] in browser.get("/").text
    drain()
    for _ in range(2):
        moderator.decide("undo", "decision", Decision.objects.earliest("id").id, reason="appeal")
    assert (texts(reader), open_cases()) == (["after", "objectionable", "before"], [case])
    assert log() == ["take_down", "restore"]


def test_a_dismissal_changes_nothing_else_and_a_new_report_opens_a_new_case(
    moderator, reader, reported
):
    (case,) = open_cases()
    moderator.decide("dismiss", "case", case.id, reason="no_violation")
    assert (len(texts(reader)), open_cases()) == (3, [])
    reader.report(post_id=reported), join("third").report(post_id=reported)
    assert [(newer.id > case.id, newer.report_count) for newer in open_cases()] == [(True, 2)]
    moderator.decide("undo", "decision", Decision.objects.get().id)
    assert [(merged.id, merged.report_count) for merged in open_cases()] == [(case.id, 3)]


@pytest.mark.parametrize("second", ["take_down", "dismiss", "suspend"])
def test_two_moderators_at_once_make_one_decision(moderator, reported, second):
    turns, (case,) = [(moderator, "take_down"), (Staff("colleague"), second)], open_cases()
    told = at_once(2, lambda index: turns[index][0].decide(turns[index][1], "case", case.id))
    assert sum("already decided" in message for message in told) == len(log()) == 1


def test_direct_decisions_at_once_apply_once(moderator, author, reported, service):
    staff = [moderator, Staff("colleague")]
    at_once(2, lambda index: staff[index].decide("take_down", "post", number(reported)))
    at_once(2, lambda index: staff[index].decide("suspend", "account", author.id))
    at_once(4, lambda _: service.restore(reported))
    assert log() == ["take_down", "suspend", "restore"]


def test_a_suspension_tells_its_reason_at_every_door(moderator, reader, service):
    password = "a long and odd phrase"
    ada, browser = Person(create_account("ada", password=password)), Client()
    browser.force_login(ada.account)
    reader.follow(ada)
    post_id = ada.post()
    assert reader.walk() == [post_id]
    moderator.decide("suspend", "account", ada.id, reason="harassment", days=0)
    for response in (
        ada.send("GET", "/v1/feed"),
        service.acting_as(ada).send("POST", "/v1/posts", {"content": "x"}),
        Caller().send("POST", "/v1/tokens", {"handle": "ada", "password": password}),
        browser.get("/"),
        Client().post("/login", {"username": "ada", "password": password}),
    ):
        assert response.status_code == 403
        assert "suspended for good. Reason: harassment." in response.text
    assert (reader.walk(), service.get(ada.path)["suspended"]) == ([], True)
    moderator.decide("lift", "account", ada.id, reason="appeal")
    assert reader.walk() == ada.walk() == [post_id]


def test_a_timed_suspension_ends_by_itself(reader, author, reported, service):
    until = timezone.now() + timedelta(seconds=1)
    service.suspend(author, until=until.isoformat())
    assert texts(reader) == []
    time.sleep((until - timezone.now()).total_seconds() + 0.01)
    assert len(texts(reader)) == len(texts(author)) == 3


def test_a_suspension_is_never_shortened_and_undoing_goes_back_one_step(moderator, author, service):
    moderator.decide("suspend", "account", author.id, days=3)
    assert service.suspend(author)["until"] is None
    moderator.decide("suspend", "account", author.id, days=1)
    assert log() == ["suspend", "suspend"]
    moderator.decide("undo", "decision", Decision.objects.latest("id").id)
    assert "suspended until" in author.send("GET", "/v1/feed").text
    service.unsuspend(author)
    author.feed()


@pytest.mark.parametrize(("days", "left_open"), [(7, 1), (0, 0)])
def test_a_suspension_closes_the_reports_it_answers(
    moderator, reader, author, reported, days, left_open
):
    reader.report(user_id=author.user_id), reader.report(post_id=author.post("another"))
    moderator.decide("suspend", "case", open_cases()[0].id, days=days)
    assert len(open_cases()) == left_open


def test_clearing_a_profile_and_putting_it_back(moderator, reader, author, reported):
    author.edit_profile(display_name="Rude", bio="Ruder", avatar_url="https://example.org/a.png")
    assert reader.view(reported)["author"]["display_name"] == "Rude"
    moderator.decide("clear_profile", "account", author.id)
    assert reader.view(reported)["author"]["display_name"] == reader.get(author.path)["bio"] == ""
    author.edit_profile(bio="Polite")
    moderator.decide("undo", "decision", Decision.objects.get().id)
    assert [reader.get(author.path)[name] for name in ("display_name", "bio")] == ["Rude", "Polite"]


def test_taking_down_recent_posts_in_bulk(moderator, reader, author, reported, service):
    service.acting_as(author).post("old", created_at="2024-01-01T00:00:00Z")
    drain()
    assert "3 written" in moderator.decide("take_down_recent", "account", author.id)
    assert (texts(reader), open_cases()) == (["old"], [])
    moderator.decide("undo", "decision", *Decision.objects.values_list("id", flat=True))
    assert len(texts(reader)) == 4


def test_a_service_key_is_audited_like_a_moderator(service, author, reported):
    assert service.refused("PUT", f"/v1/posts/{reported}/takedown", {}) == (
        400,
        "required",
        "reason",
    )
    service.take_down(reported, "Breaks rule 4")
    assert Decision.objects.values_list("actor_name", "reason").get() == (
        "service key tests",
        "Breaks rule 4",
    )
    assert open_cases() == []
    assert author.refused("PATCH", f"/v1/posts/{reported}", {"content": "x"})[0] == 404
    author.delete(reported)
    service.restore(reported)
    assert author.view(reported) is None


def test_nobody_can_edit_the_audit_log(superuser, service, reported):
    service.take_down(reported)
    decision = Decision.objects.get()
    for page in ("change", "delete"):
        path = f"/admin/posts/decision/{decision.id}/{page}/"
        assert superuser.post(path, {"reason": "x", "post": "yes"}).status_code == 403
    assert superuser.get("/admin/posts/decision/add/").status_code == 403
    for statement in ("UPDATE posts_decision SET reason = 'x'", "DELETE FROM posts_decision"):
        with pytest.raises(IntegrityError, match="cannot be changed"):
            execute(statement)


def test_evidence_outlives_edits_the_post_and_the_account(moderator, reader, author, other):
    post_id = author.reply(other.post("the provocation"), "<b>first wording</b>")
    author.block(reader)
    reader.report(post_id=post_id, comment="a comment")
    author.edit(post_id, "second wording")
    other.report(post_id=post_id)
    author.delete(post_id), author.ok("DELETE", "/v1/users/me"), other.ok("DELETE", "/v1/users/me")
    drain()
    (case,) = open_cases()
    path = f"/admin/posts/case/{case.id}/change/"
    page = moderator.get(path).text
    for words in (
        "the provocation",
        "&lt;b&gt;first wording",
        "second wording",
        "a comment",
        "@author",
    ):
        assert words in page
    moderator.decide("take_down", "case", case.id)
    drain()
    assert "first wording" in moderator.get(path).text
    assert "the provocation" not in everything_stored()


@pytest.mark.parametrize("deleted_first", [True, False])
def test_deleted_text_is_erased_once_its_report_is_dismissed(
    moderator, author, reported, deleted_first
):
    (case,) = open_cases()
    steps = [lambda: moderator.decide("dismiss", "case", case.id), lambda: author.delete(reported)]
    for step in steps[:: -1 if deleted_first else 1]:
        assert "objectionable" in everything_stored()
        step()
        drain()
    assert "objectionable" not in everything_stored()


def test_a_second_suspension_of_the_same_length_is_logged_if_it_answers_reports(
    moderator, reader, author, reported
):
    reader.report(post_id=author.post("another"))
    for case, reason in zip(open_cases(), ("spam", "hate"), strict=True):
        moderator.decide("suspend", "case", case.id, reason=reason)
    first, second = Decision.objects.order_by("id")
    assert (second.reason, second.until, second.cases.count()) == ("hate", first.until, 1)


def test_a_reopened_case_on_a_post_that_is_already_down_can_be_closed(moderator, reported, service):
    (case,) = open_cases()
    moderator.decide("dismiss", "case", case.id)
    service.take_down(reported)
    moderator.decide("undo", "decision", Decision.objects.earliest("id").id)
    moderator.decide("take_down", "case", case.id)
    assert open_cases() == []


def test_no_number_of_versions_hides_one_from_the_moderator(moderator, reader, author, reported):
    for index in range(25):
        author.edit(reported, f"harmless {index}")
        reader.report(post_id=reported)
    path = f"/admin/posts/case/{open_cases()[0].id}/change/"
    assert 'href="?page=2"' in moderator.get(path).text
    assert "objectionable" in moderator.get(path, {"page": 2}).text


def test_a_sanctions_evidence_is_erased_after_the_appeal_period(
    service, author, reported, monkeypatch
):
    service.take_down(reported), author.delete(reported)
    drain()
    evidence.release_after_appeal_period()
    assert "objectionable" in everything_stored()
    monkeypatch.setattr(evidence, "APPEAL_PERIOD", timedelta(0))
    evidence.release_after_appeal_period()
    assert "objectionable" not in everything_stored()
