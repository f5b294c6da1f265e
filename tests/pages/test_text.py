from html.parser import HTMLParser

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from timelines.pages.cards import short_count
from timelines.pages.pictures import inline_address
from timelines.pages.text import as_html


class Read(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize(
    ("text", "addresses", "shown"),
    [
        (
            "see https://a.example/x?y=1&z=2.",
            ["https://a.example/x?y=1&z=2"],
            "see a.example/x?y=1&z=2.",
        ),
        ("(https://a.example/b_(c))", ["https://a.example/b_(c)"], "(a.example/b_(c))"),
        ("https://a.example/@ada", ["https://a.example/@ada"], "a.example/@ada"),
        ("https://bank.example@a.example", ["https://bank.example@a.example"], "a.example"),
        ("https://a.example/\u202egnp", ["https://a.example/"], "a.example/\u202egnp"),
        ("@Ada, こんにちは@bo!", ["/@ada", "/@bo"], None),
        ("me@a.example @a@b.example javascript:alert(1) https://. @" + "a" * 31, [], None),
    ],
)
def test_links_and_mentions(text, addresses, shown):
    read = Read(as_html(text))
    assert ([tag[1]["href"] for tag in read.tags], read.text) == (addresses, shown or text)


PIECES = ["https://", "@", "a", "<b>", '"', "'", "&amp;", " ", "/", "(", ")", " onload=", "\n"]


@settings(derandomize=True, database=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join))
def test_no_text_makes_any_other_markup(text):
    for tag, attributes in Read(as_html(text)).tags:
        assert (tag, set(attributes) - {"href", "dir", "rel"}) == ("a", set())
        assert attributes["href"].startswith(("https://", "/@"))


def test_a_picture_of_the_sites_own_cannot_name_another_host():
    assert inline_address("https://testserver//else.example/a.png?v=1") == "/else.example/a.png?v=1"
    assert inline_address("https://demo.invalid/demo/pictures/sea/1.svg") is None


def test_counts_are_never_rounded_up():
    counts = [0, 999, 1000, 1299, 10_999, 999_999, 2_500_000]
    assert list(map(short_count, counts)) == ["0", "999", "1K", "1.2K", "10K", "999K", "2.5M"]
