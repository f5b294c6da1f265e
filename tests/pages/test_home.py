import io
import re
import runpy

import pytest
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.models.functions import Now
from django.test import Client

from feedsite import urls
from graph.logins import prune_expired_sessions
from graph.models import Account
from posts.models import Post
from tests.pages.conftest import IN_PLACE, PASSWORD
from tests.support.state import redis_down, round_trips
from tests.support.workers import drain
from timelines.pages.urls import urlpatterns


def test_pages_need_a_login(site):
    assert Client().get("/").url == "/login?next=/"
    assert "is wrong" in Client().post("/login", {"username": "a\0", "password": "x"}).text


def test_reading_and_paging(browser, author):
    posts = author.post_many(25)
    first = browser.get("/").text
    older = browser.get("/" + re.search(r'rel="next" href="(.+?)"', first)[1]).text
    assert re.findall(r'<article class="post" id="(p_\d+)"', first + older) == posts
    assert browser.get("/?cursor=bad").url == "/"


def test_a_double_click_posts_once(browser):
    for _ in range(2):
        assert browser.post("/compose", {"content": "two\r\nlines", "key": "k"}).url == "/"
    assert Post.objects.get().content == "two\nlines"
    assert "two\nlines" in browser.get("/").text


def test_a_refused_post_keeps_its_text(browser):
    response = browser.post("/compose", {"content": "y" * 5001})
    assert response.status_code == 400
    assert "the limit is 5,000" in response.text
    assert "y" * 5001 in response.text


def test_text_stays_text_and_only_trusted_pictures_are_inline(browser, author, settings):
    settings.FEED_MEDIA_HOSTS = ["cdn.example.org"]
    urls = ["https://cdn.example.org/a.png", 'https://else.example/"onload="x']
    author.post("<script>alert(1)</script>", media_urls=urls)
    page = browser.get("/").text
    assert "<script>alert" not in page
    assert '"onload' not in page
    assert re.findall(r'<img src="(.+?)"', page) == urls[:1]


def test_every_write_needs_the_csrf_token_and_every_page_a_login(browser):
    forger = Client(enforce_csrf_checks=True)
    forger.cookies = browser.cookies
    open_to_all = {"/login", "/logout", "/signup", "/demo/"}
    for route in urlpatterns:
        path = "/" + re.sub("<.+?>", "x", str(route.pattern))
        if path != "/demo/":
            assert forger.post(path).status_code == 403, path
        if path not in open_to_all:
            answers = {Client().get(path).get("Location"), Client().post(path).get("Location")}
            assert {(to or "/login")[:6] for to in answers} == {"/login"}, path
    assert Client().get("/new", headers=IN_PLACE).status_code == 401


@pytest.mark.parametrize(
    "to", ["https://else.example", "//else.example", "/\\else.example", "/\n/x"]
)
def test_no_page_redirects_to_another_site(browser, author, to):
    assert browser.post("/@author/mute", {"next": to}).url == "/"
    assert browser.post("/@author/mute", {"next": "/people?q=a"}).url == "/people?q=a"
    login = Client().post("/login", {"username": "@ada", "password": PASSWORD, "next": to})
    assert login.url in ("/", "/%0A/x")


def test_the_policy_allows_nothing_inline_or_from_elsewhere(browser, settings):
    settings.FEED_MEDIA_HOSTS = ["cdn.example.org"]
    for path in ("/", "/login", "/nowhere", "/admin/login/"):
        policy = browser.get(path)["Content-Security-Policy"]
        assert "default-src 'none'; script-src 'self';" in policy
        assert re.findall(r"https?:[^; ]+|unsafe", policy) == ["https://cdn.example.org:*"]


def test_a_warm_page_costs_three_statements_more_than_the_api(browser, author):
    author.post_many(3)
    drain()
    browser.get("/")
    with round_trips() as trips:
        browser.get("/")
    assert (len(trips.sql), len(trips.redis)) == (4, 3)


def test_the_pill_counts_what_others_posted_since_the_page(browser, author):
    poll = re.search(r'hx-get="(/new.+?)"', browser.get("/").text)[1]
    browser.post("/compose", {"content": "mine"})
    assert browser.get(poll).status_code == 204
    author.post_many(2)
    drain()
    assert "2 new posts" in browser.get(poll).text
    assert browser.get(f"{poll}&shown=2").status_code == 204


def test_a_feed_that_cannot_be_ranked_says_so(browser, author):
    author.post_many(25)
    with redis_down():
        assert "Top is unavailable" in browser.get("/top").text
    assert "Top is unavailable" not in browser.get("/top").text


def test_only_staff_look_under_the_hood(browser, author):
    author.post()
    assert browser.post("/hood", {"on": 1}).status_code == 403
    assert "Under the hood" not in browser.get("/").text
    Account.objects.filter(handle="ada").update(is_staff=True)
    browser.post("/hood", {"on": 1})
    drain()
    assert ">pushed<" in browser.get("/").text
    with redis_down():
        assert ">SQL<" in browser.get("/").text
    Account.objects.filter(handle="ada").update(is_staff=False)
    assert "footnote" not in browser.get("/").text


def test_the_pages_can_be_turned_off(browser, author, settings):
    settings.FEED_UI = False
    settings.ROOT_URLCONF = type("Urls", (), runpy.run_path(urls.__file__))
    for path in ("/", "/login", "/@author", "/settings", "/demo/login"):
        assert browser.get(path).status_code == 404
    assert (browser.get("/admin/login/").status_code, author.feed()["posts"]) == (200, [])


def test_the_first_admin_can_log_in(site, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", handle="Root", interactive=False, stdout=io.StringIO())
    admin = Client()
    admin.post("/admin/login/", {"username": "root", "password": PASSWORD})
    assert "Report queue" in admin.get("/admin/").text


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


def test_an_edit_of_a_post_that_has_gone_keeps_its_text(browser):
    browser.post("/compose", {"content": "first"})
    path = f"/posts/{Post.objects.get()}"
    browser.post(f"{path}/delete")
    refused = browser.post(f"{path}/edit", {"content": "my second thoughts"})
    assert (refused.status_code, "my second thoughts" in refused.text) == (404, True)
