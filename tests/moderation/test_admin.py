import re

import pytest
from django.contrib.auth.models import Group, Permission

from graph.editing import change_password
from graph.models import Account
from outbox.models import Event
from posts.models import Case, Decision
from tests.support.people import Caller, join, number
from tests.support.state import everything_stored, round_trips
from tests.support.workers import drain

PASSWORD = "a long and odd phrase"


def listed(staff, listing, **query):
    page = staff.get(f"/admin/{listing}/", query)
    assert page.status_code == 200
    return [row.pk for row in page.context["cl"].result_list]


def test_the_queue_puts_the_most_reported_and_then_the_oldest_first(
    moderator, reader, author, other
):
    posts = author.post_many(3)
    for post_id in posts:
        reader.report(post_id=post_id)
    other.report(post_id=posts[2])
    first, second, third = Case.objects.order_by("id").values_list("id", flat=True)
    assert listed(moderator, "posts/case") == [third, first, second]
    moderator.decide("dismiss", "case", first)
    assert listed(moderator, "posts/case") == [third, second]
    assert listed(moderator, "posts/case", state="closed") == [first]


def test_searching(moderator, author, other):
    post_id = author.post()
    other.post()
    for term in ("auth", "@AUTHOR", author.user_id, "ext:author"):
        assert listed(moderator, "graph/account", q=term) == [author.id]
    for term in ("author", "@author", author.user_id, post_id):
        assert listed(moderator, "posts/post", q=term) == [number(post_id)]
    for term in ("é%'", "u_x", "p_" + "9" * 30):
        assert (
            listed(moderator, "graph/account", q=term)
            == listed(moderator, "posts/post", q=term)
            == []
        )


def test_moderators_cannot_touch_keys_permissions_the_outbox_or_staff(moderator, superuser, author):
    post, account = number(author.post()), f"/admin/graph/account/{author.id}"
    for path in ("/admin/outbox/event/", "/admin/auth/group/", "/admin/graph/account/add/"):
        assert moderator.get(path).status_code == 403
    for path in (f"{account}/change/", f"{account}/delete/", f"/admin/posts/post/{post}/delete/"):
        assert moderator.post(path, {"is_superuser": "on", "post": "yes"}).status_code == 403
    assert moderator.get("/admin/graph/account/?password__startswith=!").status_code == 400
    assert "Only a superuser" in moderator.decide("suspend", "account", superuser.account.id)
    assert not Decision.objects.exists()


def test_staff_outside_the_group_cannot_decide(moderator, author):
    moderator.account.groups.clear()
    assert (
        moderator.post(f"/admin/posts/decision/decide/account/?ids={author.id}").status_code == 403
    )


def test_a_decision_needs_a_reason(moderator, author):
    path = f"/admin/posts/decision/decide/account/?ids={author.id}"
    assert "required" in moderator.post(path, {"decision": "suspend", "days": 1, "recent": 1}).text
    assert moderator.get("/admin/posts/decision/decide/case/?ids=x,1e99").status_code == 404
    author.feed()


@pytest.mark.parametrize("bulk", [False, True])
@pytest.mark.parametrize("listing", ["posts/post", "graph/account"])
def test_the_stock_delete_goes_through_the_outbox_and_the_caches(
    superuser, reader, author, listing, bulk
):
    reader.follow(author)
    post_id = author.post()
    drain()
    assert reader.walk() == [post_id]
    pk = number(post_id) if listing == "posts/post" else author.id
    path, form = f"/admin/{listing}/{pk}/delete/", {}
    if bulk:
        path, form = f"/admin/{listing}/", {"action": "delete_selected", "_selected_action": pk}
    assert (superuser.post(path, form) if bulk else superuser.get(path)).status_code == 200
    assert superuser.post(path, {**form, "post": "yes"}).status_code == 302
    assert (reader.walk(), Event.objects.exists()) == ([], True)


def test_an_admins_edit_reaches_warm_caches_and_a_new_password_ends_tokens(
    superuser, reader, author
):
    assert reader.view(post_id := author.post())
    path = f"/admin/graph/account/{author.id}/change/"
    for bad in ({"handle": "READER"}, {"handle": "author", "avatar_url": "javascript:x"}):
        assert "errornote" in superuser.post(path, bad).text
    form = {"handle": "Author", "is_private": "on", "new_password": PASSWORD}
    assert superuser.post(path, form).status_code == 302
    assert (reader.view(post_id), author.refused("GET", "/v1/feed")[0]) == (None, 401)


def test_a_superuser_adds_a_moderator(superuser):
    group = Group.objects.get(name="Moderators")
    form = {"handle": "mod", "new_password": PASSWORD, "is_staff": "on", "groups": group.id}
    assert superuser.get("/admin/graph/account/add/").status_code == 200
    assert superuser.post("/admin/graph/account/add/", form).status_code == 302
    account = Account.objects.get(handle="mod")
    assert (account.is_staff, account.has_perm("posts.add_decision")) == (True, True)
    Caller().ok("POST", "/v1/tokens", {"handle": "mod", "password": PASSWORD})


def test_every_page_takes_a_fixed_number_of_queries_and_no_full_count(superuser, author, service):
    post_id = author.post()

    def add_rows(batch):
        for index in range(batch * 4):
            person = join(f"person_{batch}_{index}")
            person.report(post_id=post_id), person.report(post_id=author.post())
            service.take_down(author.reply(person.post()))

    add_rows(1)
    pages = []
    for listing in ("graph/account", "posts/post", "posts/case", "posts/decision", "outbox/event"):
        first = listed(superuser, listing)[0]
        pages += [
            f"/admin/{listing}/",
            f"/admin/{listing}/?q=author",
            f"/admin/{listing}/{first}/change/",
        ]

    def statements(page):
        with round_trips() as trips:
            response = superuser.get(page)
        assert response.status_code == 200
        assert not re.search(r"<option[^>]*>@", response.text)
        assert all("LIMIT" in sql for sql in trips.sql if "COUNT(" in sql)
        return len(trips.sql)

    few = [statements(page) for page in pages * 2][len(pages) :]
    add_rows(2)
    assert [statements(page) for page in pages] == few


def test_saving_an_old_form_does_not_undo_what_the_owner_did_since(superuser, reader, author):
    path = f"/admin/graph/account/{author.id}/change/"
    shown = dict(re.findall(r'name="(initial-\w+)" value="(.*?)"', superuser.get(path).text))
    author.edit_profile(is_private=True, handle="renamed")
    assert superuser.post(path, {**shown, "handle": "author", "bio": "fixed"}).status_code == 302
    user = reader.get(author.path)
    assert (user["is_private"], user["handle"], user["bio"]) == (True, "renamed", "fixed")


def test_an_editor_who_is_no_superuser_cannot_set_a_password_or_rights(moderator, author):
    moderator.account.user_permissions.add(Permission.objects.get(codename="change_account"))
    form = {"handle": "author", "bio": "x", "new_password": PASSWORD, "is_staff": "on"}
    assert moderator.post(f"/admin/graph/account/{author.id}/change/", form).status_code == 302
    account = Account.objects.get(id=author.id)
    assert (account.bio, account.is_staff, account.check_password(PASSWORD)) == ("x", False, False)


def test_changing_ones_own_password_is_limited_like_a_login(moderator, settings):
    change_password(moderator.account.id, PASSWORD)
    moderator.login(username="moderator", password=PASSWORD)
    settings.FEED_RATES = {**settings.FEED_RATES, "login": (2, 60)}

    def attempt(old):
        form = {"old_password": old, "new_password1": PASSWORD * 2, "new_password2": PASSWORD * 2}
        return moderator.post("/admin/password_change/", form).status_code

    assert [attempt(old) for old in (PASSWORD, "x", "x", PASSWORD * 2)] == [302, 200, 200, 429]
    assert moderator.get("/admin/").status_code == 200


def test_a_bad_selection_or_order_is_refused(moderator):
    form = {"action": "moderate", "index": 0, "_selected_action": "9" * 25}
    assert moderator.post("/admin/posts/post/", form).status_code == 400
    assert moderator.get("/admin/posts/post/?o=5").status_code == 400


def test_a_deleted_accounts_handle_leaves_the_admins_history(superuser):
    superuser.post(f"/admin/graph/account/{join('telltale').id}/delete/", {"post": "yes"})
    assert "telltale" in everything_stored()
    drain()
    assert "telltale" not in everything_stored()
