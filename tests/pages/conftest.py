import pytest
from django.test import Client

from graph.accounts import create_account
from graph.follows import follow

IN_PLACE = {"HX-Request": "true"}
PASSWORD = "a long and odd phrase"


@pytest.fixture
def browser(site, author):
    follow(create_account("ada", password=PASSWORD).id, author.id)
    browser = Client()
    assert browser.post("/login", {"username": "Ada", "password": PASSWORD}).url == "/"
    return browser
