import re

from playwright.sync_api import expect

from feedsite.launcher.waiting import wait_until

from .conftest import PASSWORD


def test_one_person_posts_and_another_sees_the_pill_without_anything_moving(pair):
    writer, reader = pair
    writer.post("The first, which is being read.")
    assert wait_until(lambda: "being read" in reader.page.goto("/").text(), 15)
    being_read = reader.card("being read").bounding_box()
    writer.post("The second, which arrives.")
    expect(pill := reader.page.get_by_role("link", name="1 new post")).to_be_visible()
    assert reader.card("being read").bounding_box() == being_read
    reader.check_looks("pill")
    pill.click()
    expect(reader.page.locator("article").first).to_contain_text("which arrives")


def test_liking_reposting_replying_editing_and_deleting_in_place(pair):
    writer, reader = pair
    own = writer.post("A post to act on")
    reader.page.goto(f"/@{writer.handle}")
    reader.page.evaluate("window.neverReloaded = true")
    card = reader.card("act on")
    for name in ("Like", "Repost"):
        button = card.get_by_role("button", name=name)
        button.focus()
        for pressed, text in (("true", f"{name} 1"), ("false", name), ("true", f"{name} 1")):
            reader.page.keyboard.press("Enter")
            expect(button).to_have_attribute("aria-pressed", pressed)
            expect(button).to_have_text(text)
            expect(button).to_be_focused()
    card.get_by_role("link", name="Reply").click()
    expect(field := card.get_by_label("Write a reply")).to_be_focused()
    field.fill("An answer")
    reader.check_looks("replying")
    field.press("Control+Enter")
    expect(card.locator("article")).to_contain_text("An answer")
    assert reader.page.evaluate("window.neverReloaded")

    writer.choose(own, "Edit")
    own.get_by_role("link", name="Cancel").click()
    expect(own.locator("form")).to_have_count(0)
    writer.choose(own, "Edit")
    own.get_by_label("Your post").fill("Reworded")
    writer.check_looks("editing")
    writer.press("Save")
    expect(own := writer.card("Reworded")).to_contain_text("edited")
    expect(own.get_by_role("button", name="Like")).to_have_text("Like 1")
    writer.choose(own, "Delete")
    writer.press("Delete")
    expect(writer.page.get_by_text("Your post was deleted.")).to_be_visible()
    reader.page.reload()
    expect(reader.page.locator("article")).to_have_count(0)


def test_a_moderator_takes_a_reported_post_down_and_it_is_gone(pair, window):
    writer, reader = pair
    writer.post("Something against the rules")
    reader.page.goto(f"/@{writer.handle}")
    reader.choose(card := reader.card("against the rules"), "Report")
    card.get_by_label("What is wrong").select_option("spam")
    reader.check_looks("reporting")
    reader.press("Send the report")
    expect(card).to_contain_text("A moderator will look at it")

    window.log_in_as("moderator")
    window.page.get_by_role("link", name="Admin").click()
    window.page.get_by_role("link", name="Report queue").click()
    window.page.locator("#result_list tr", has_text=writer.handle).locator("a").first.click()
    window.page.get_by_label("Reason").select_option("spam")
    window.page.locator("button[value=take_down]").click()
    expect(window.page.locator(".messagelist .success")).to_be_visible()

    for path in ("/", "/top", f"/@{writer.handle}"):
        reader.page.goto(path)
        expect(reader.page.locator("main")).not_to_contain_text("against the rules")
    writer.page.reload()
    writer.page.get_by_role("link", name="All notices").click()
    expect(writer.page.locator("main")).to_contain_text("Your post was taken down")
    writer.check_looks("notices")


def test_scrolling_reaches_the_first_post_with_each_item_once(window):
    window.log_in_as("reader")
    for path in ("/", "/top"):
        window.page.goto(path)
        for _ in range(30):
            count = window.page.locator("article").count()
            if window.page.locator(".end").count():
                break
            window.page.evaluate("scrollTo(0, document.body.scrollHeight)")
            expect(
                window.page.locator(f"article >> nth={count}")
                .or_(window.page.locator(".end"))
                .first
            ).to_be_attached()
        ids = window.page.locator("article").evaluate_all("all => all.map(post => post.id)")
        assert len(set(ids)) == len(ids) > 100
        expect(window.page.locator(".end")).to_be_visible()


def test_an_empty_feed_suggests_whom_to_follow_and_search_finds_people(window):
    window.sign_up()
    expect(window.page.locator("main")).to_contain_text("Your feed starts with a follow")
    window.check_looks("empty feed")
    window.press("Follow @morning_bulletin")
    expect(window.page.get_by_role("button", name="Unfollow @morning_bulletin")).to_be_focused()
    window.page.get_by_role("link", name="Show my feed").click()
    expect(window.page.locator("article").first).to_contain_text("Morning Bulletin")
    window.page.get_by_role("link", name="People").click()
    window.page.get_by_label("A handle or a name").fill("SKY nig")
    expect(window.page.locator("#results .person")).to_have_text([re.compile("@night_sky")])


def test_a_private_account_approves_a_request(open_window):
    owner, asker = open_window(), open_window()
    owner.sign_up(), asker.sign_up()
    owner.post("For followers only")
    owner.page.goto("/settings/privacy")
    owner.page.get_by_label("Make my account private").check()
    owner.press("Save")
    asker.follow(owner.handle)
    expect(asker.page.locator("main")).to_contain_text("Your request is waiting")
    owner.page.reload()
    owner.page.get_by_role("link", name="Requests 1").click()
    owner.press("Approve")
    expect(owner.page.locator("main")).to_contain_text("now follows you")
    asker.page.goto("/")
    expect(asker.card("For followers only")).to_be_visible()


def test_under_the_hood_shows_sources_scores_and_the_way_of_a_post(pair):
    writer, reader = pair
    reader.follow("morning_bulletin")
    reader.page.goto("/")
    writer.page.get_by_role("switch", name="Under the hood").click()
    writer.post("Watch this one")
    expect(journey := writer.page.locator("#journey")).to_contain_text("Delivered")
    expect(journey).to_contain_text(
        re.compile("committed.*relay.*Routed by push.*2 of its 2 ", re.S)
    )
    writer.check_looks("journey")
    reader.page.get_by_role("switch", name="Under the hood").click()
    expect(reader.card("Watch this one").locator(".footnote")).to_contain_text("pushed")
    expect(reader.card("Morning Bulletin").locator(".footnote")).to_contain_text("pulled")
    reader.page.get_by_role("link", name="Top").click()
    expect(reader.card("Watch this one")).to_contain_text("score")
    expect(reader.page.locator(".hood")).to_contain_text(re.compile("scoring.*mode=ranked", re.S))
    reader.check_looks("under the hood")


def test_refusals_and_a_lost_connection_keep_what_was_typed(window):
    window.sign_up()
    field, toast = window.page.get_by_label("What is new?"), window.page.locator(".toast")
    field.fill("x" * 5001)
    expect(window.page.locator(".room")).to_have_text("-1")
    window.press("Post")
    expect(toast).to_contain_text("the limit is 5,000")
    expect(field).to_have_value("x" * 5001)
    window.expect_errors(400)
    window.check_looks("refused")
    field.fill("Written on a train")
    window.page.route("/compose", lambda route: route.abort())
    window.press("Post")
    expect(toast).to_contain_text("cannot be reached")
    expect(field).to_have_value("Written on a train")
    window.errors.clear()
    for _ in range(3):
        window.page.goto("/@best_deals_4u/report")
        window.page.get_by_label("What is wrong").select_option("spam")
        window.page.get_by_label("Anything").fill("My words")
        window.press("Send the report")
    expect(window.page.get_by_role("alert").first).to_contain_text("Try again in")
    expect(window.page.get_by_label("Anything")).to_have_value("My words")
    window.expect_errors(429)
    window.check_looks("rate limited")


def test_everything_works_without_javascript(open_window):
    window = open_window(java_script_enabled=False)
    page = window.page
    window.sign_up()
    window.follow("slow_bread")
    page.goto("/")
    card = window.post("No scripts here")
    for name in ("Like", "Repost"):
        window.press(name, card)
        expect(card.get_by_role("button", name=name)).to_have_attribute("aria-pressed", "true")
    card.get_by_role("link", name="Reply").click()
    page.get_by_label("Write a reply").fill("Nor here")
    window.press("Reply", page.locator("#reply"))
    window.choose(window.card("Nor here"), "Edit")
    page.get_by_label("Your post").fill("Nor there")
    window.press("Save")
    window.choose(window.card("Nor there"), "Delete")
    window.press("Delete")
    expect(page.locator("main")).not_to_contain_text("Nor there")
    window.choose(window.card("Slow Bread"), "Report")
    page.get_by_label("What is wrong").select_option("other")
    window.press("Send the report")
    expect(page.locator("main")).to_contain_text("A moderator will look at it")
    page.goto("/@morning_bulletin/followers")
    page.get_by_role("link", name="Show more").click()
    expect(page.locator("main .person")).to_have_count(20)
    page.get_by_role("button", name="Log out").click()
    page.get_by_label("Handle").fill(window.handle)
    page.get_by_label("Password").fill(PASSWORD)
    window.press("Log in")
    expect(window.card("No scripts here")).to_be_visible()


def test_drafts_and_places_are_kept(window):
    window.log_in_as("reader")
    page = window.page
    page.get_by_label("What is new?").fill("Half a thought")
    page.get_by_role("link", name="Top").click()
    expect(page.get_by_label("What is new?")).to_have_value("Half a thought")
    reply = (
        (card := page.locator("article").first).get_by_role("link", name="Reply", exact=False).last
    )
    reply.click()
    card.get_by_label("Write a reply").fill("Half an answer")
    reply.click()
    expect(card.get_by_label("Write a reply")).to_be_focused()
    expect(card.get_by_label("Write a reply")).to_have_value("Half an answer")
    page.locator(".onward").scroll_into_view_if_needed()
    item_id = (far := page.locator("article").nth(30)).get_attribute("id")
    far.locator(".when").click()
    page.get_by_label("Write a reply").fill("In the thread")
    window.press("Reply", page.locator("#reply"))
    expect(page.locator("#replies article").first).to_contain_text("In the thread")
    expect(page.locator(".focus .i-reply").last).to_contain_text(re.compile(r"Reply \d"))
    page.go_back()
    expect(page.locator(f"#{item_id}")).to_be_in_viewport()
    page.goto("/")
    window.post("Now a whole thought")
    page.reload()
    expect(page.get_by_label("What is new?")).to_have_value("")
