import re

from graph.models import Account


def test_profiles_load_and_unfit_handles_are_replaced_aloud(load, reader):
    result = load(
        "users",
        "External ID,handle,displayName,bio,shoe size\n"
        '007,@Bond,"Bond, J.","two\nlines",9\n8,José Núñez\n9,\n10,READER\n11,bond\n007,again\n',
    )
    handles = dict(Account.objects.values_list("external_id", "handle"))
    bond = reader.get("/v1/users/@bond")
    assert (bond["display_name"], bond["bio"], handles["007"]) == ("Bond, J.", "two\nlines", "bond")
    assert re.fullmatch("jose_nunez_[0-9a-f]{6}", handles["8"])
    assert result.remarks[0].startswith("Ignoring the columns shoe_size.")
    assert result.remarks[1:] == [
        f"line 4: note: The handle 'José Núñez' does not fit; using @{handles['8']}.",
        "line 5: note: The handle is missing; using @9.",
        f"line 6: note: The handle 'READER' is taken; using @{handles['10']}.",
        f"line 7: note: The handle 'bond' is taken; using @{handles['11']}.",
        "line 8: skipped: A duplicate: an account with this external id is already there.",
    ]


def test_placeholders_are_completed_once_and_caches_follow(load, reader):
    load("posts", "author,content,created_at\nada@example.org,hi,2024-01-01\n", "--create-users")
    load("follows", "reader,ada@example.org\n")
    assert "example" not in reader.feed()["posts"][0]["author"]["handle"]
    load("users", "external_id,handle\nada@example.org,ada\n")
    load("users", "external_id,handle\nada@example.org,someone_else\n")
    assert reader.feed()["posts"][0]["author"]["handle"] == "ada"
    assert not Account.objects.get(handle="ada").has_usable_password()


def test_privacy_is_imported_and_never_guessed(load):
    (remark,) = load("users", "external_id,handle,is_private\n1,a,TRUE\n2,b,\n3,c,maybe\n").remarks
    assert "is_private must be true or false" in remark
    assert dict(Account.objects.values_list("handle", "is_private")) == {"a": True, "b": False}
