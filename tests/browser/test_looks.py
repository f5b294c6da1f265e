"""Every page, in both themes and both sizes: no overflow, and nothing serious from axe-core."""

from playwright.sync_api import expect

READERS_PAGES = (
    "/ /top /compose /people /people?q=zzz /@reader /@night_sky /@night_sky/followers /settings"
    " /settings/privacy /settings/password /settings/blocks /settings/appearance /settings/leave"
)


def test_the_pages_before_a_login(window):
    for path in ("/login", "/signup", "/nowhere"):
        window.page.goto(path)
        window.check_looks(path[1:])
    window.expect_errors(404)


def test_the_readers_pages(window):
    window.log_in_as("reader")
    for path in READERS_PAGES.split():
        window.page.goto(path)
        window.check_looks(path.replace("/", " ").strip() or "home")
    window.page.goto("/")
    window.page.locator(".context").first.click()
    window.check_looks("thread")


def test_pages_with_something_to_manage(window):
    window.log_in_as("walled_garden")
    page = window.page
    page.goto("/requests")
    window.check_looks("requests")
    page.goto("/@best_deals_4u")
    page.get_by_label("More about").click()
    window.check_looks("menu")
    window.press("Mute")
    page.goto("/settings/mutes")
    window.check_looks("mutes")
    page.goto("/settings/muted-words")
    page.get_by_label("A word or a phrase").fill("spoilers")
    window.press("Mute")
    window.check_looks("muted words")
    page.goto("/settings/tokens")
    page.get_by_label("Name").fill("My script")
    window.press("Make a token")
    window.check_looks("tokens")


def test_awkward_text_stays_text_and_inside_its_post(window):
    window.sign_up("\N{RIGHT-TO-LEFT OVERRIDE}<b>" + "W" * 90)
    texts = [
        "<img src=x onerror=alert(1)> & @reader, see (https://example.org/a_(b)).",
        "مرحبا @reader كيف حالك؟\nThis line goes the other way 👩‍👩‍👧‍👦🏳️‍🌈",
        "a" * 300,
        "Z" + "\N{COMBINING RING ABOVE}" * 60 + "algo",
    ]
    for text in texts:
        expect(window.post(text).locator(".text")).to_have_text(text.replace("https://", ""))
    window.check_looks("awkward text")
    window.page.goto(f"/@{window.handle}")
    window.check_looks("awkward name")
    window.page.goto("/@walled_garden")
    window.check_looks("private profile")
    window.page.goto("/posts/p_1")
    window.check_looks("missing post")
    window.expect_errors(404)


def test_the_api_can_be_tried_in_its_docs(window):
    window.page.goto("/docs")
    window.page.get_by_text("Read the feed, or poll").click()
    window.press("Try it out"), window.press("Execute")
    expect(window.page.locator(".live-responses-table")).to_contain_text("needs the header")
    window.expect_errors(401)
