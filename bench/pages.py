"""What the HTML feed page costs, in API pages."""

import re
from collections.abc import Sequence

from django.conf import settings
from django.test import Client as Browser
from django.utils.crypto import get_random_string

from bench.client import Client, User
from bench.reads import FEED, READERS_COMPARED, in_turns
from bench.report import Mismatch, heading, target
from graph.models import Account


def login_cookies(account_id: int) -> str:
    browser = Browser()
    browser.force_login(Account.objects.get(id=account_id))
    session = browser.cookies[settings.SESSION_COOKIE_NAME]
    return f"{session.key}={session.value}; {settings.CSRF_COOKIE_NAME}={get_random_string(32)}"


def measure_pages(client: Client, readers: Sequence[User], seconds: float) -> None:
    heading("The whole HTML page of 20, requests a second")
    cookies = {reader: login_cookies(reader.id) for reader in readers}
    for reader in readers[:READERS_COMPARED]:
        html = client.fetch("GET", "/", {"Cookie": cookies[reader]}).decode()
        expected = [post["item_id"] for post in client.call(reader, "GET", FEED)["posts"]]
        if re.findall(r'<article class="post" id="(.+?)"', html) != expected:
            raise Mismatch(f"The page of u_{reader.id} differs from the API's.")
    api, page = in_turns(
        {
            "API": lambda: client.requests_a_second(FEED, readers, seconds),
            "HTML": lambda: client.requests_a_second(
                "/", readers, seconds, lambda reader: f"Cookie: {cookies[reader]}"
            ),
        }
    ).values()
    target("an HTML page, in API pages", api / page, most=4)
