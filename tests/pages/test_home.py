import io
import re

import pytest
from django.contrib.sessions.models import Session
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection
from django.db.models.functions import Now
from django.test import Client

from graph.accounts import create_account
from graph.follows import follow
from graph.logins import prune_expired_sessions
from graph.models import Account
from posts.models import Post
from tests.support.people import Caller

PASSWORD = "a long and odd phrase"


@pytest.fixture
def browser(site, author):
    follow(create_account("ada", password=PASSWORD).id, author.id)
    browser = Client()
    assert browser.post("/login", {"username": "Ada", "password": PASSWORD}).url == "/"
    return browser


def test_pages_need_a_login(site):
    assert Client().get("/").url == "/login?next=/"
    assert "is wrong" in Client().post("/login", {"username": "a\0", "password": "x"}).text


def test_reading_and_paging(browser, author):
    posts = author.post_many(25)
    first = browser.get("/").text
    older = browser.get("/" + re.search(r'rel="next" href="(.+?)"', first)[1]).text
    assert re.findall(r'id="(p_\d+)"', first + older) == posts
    assert browser.get("/?cursor=bad").url == "/"


def test_a_double_click_posts_once(browser):
    for _ in range(2):
        assert browser.post("/", {"content": "two\r\nlines", "key": "k"}).url == "/"
    assert Post.objects.get().content == "two\nlines"
    assert "two\nlines" in browser.get("/").text


def test_a_refused_post_keeps_its_text(browser):
    response = browser.post("/", {"content": "y" * 5001})
    assert response.status_code == 400
    assert "the limit is 5,000" in response.text
    assert "y" * 5001 in response.text


def test_text_stays_text_and_only_trusted_pictures_are_inline(browser, author, settings):
    settings.FEED_MEDIA_HOSTS = ["cdn.example.org"]
    urls = ["https://cdn.example.org/a.png", 'https://else.example/"onload="x']
    author.post("<script>alert(1)</script>", media_urls=urls)
    page = browser.get("/").text
    assert "<script>" not in page
    assert '"onload' not in page
    assert re.findall(r'<img src="(.+?)"', page) == urls[:1]


def test_posting_needs_the_csrf_token(browser):
    forger = Client(enforce_csrf_checks=True)
    forger.cookies = browser.cookies
    assert forger.post("/", {"content": "x"}).status_code == 403


def test_the_first_admin_can_log_in(site, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", handle="Root", interactive=False, stdout=io.StringIO())
    admin = Client()
    admin.post("/admin/login/", {"username": "root", "password": PASSWORD})
    assert "Report queue" in admin.get("/admin/").text


def seed():
    output = io.StringIO()
    call_command("seed_demo", stdout=output)
    return output.getvalue()


def test_the_demo_seeds_once_and_its_logins_work(site):
    seed()
    accounts, text = Account.objects.count(), seed()
    assert Account.objects.count() == accounts
    logins = re.findall(r"(\w+) / (\w+)", text)
    assert [Client().login(username=name, password=word) for name, word in logins] == [True, True]
    assert len(Caller(re.search(r"Bearer (\w+)", text)[1]).walk()) == Post.objects.count()


def test_the_demo_keeps_out_of_a_real_database(reader):
    with pytest.raises(CommandError, match="real accounts"):
        seed()


def test_pages_and_the_api_say_503_without_the_database(browser, author):
    def down(*_):
        raise OperationalError

    browser.raise_request_exception = False
    with connection.execute_wrapper(down):
        answers = [browser.get("/"), author.send("GET", "/v1/feed")]
    assert [(answer.status_code, answer["Retry-After"]) for answer in answers] == [(503, "2")] * 2


def test_only_expired_logins_are_pruned(browser, author):
    Session.objects.update(expire_date=Now())
    Client().force_login(author.account)
    prune_expired_sessions()
    assert Session.objects.count() == 1
