from django.urls import path, re_path

from graph.api import muted_words, relationships, tokens, users
from graph.api.endpoint import USER_IN_PATH
from graph.api.relationships import AccountList, OwnList, listing

USER = rf"^v1/users/{USER_IN_PATH}"

urlpatterns = [
    path("v1/tokens", tokens.Tokens.as_view()),
    path("v1/tokens/current", tokens.CurrentToken.as_view()),
    path("v1/muted-words", muted_words.MutedWords.as_view()),
    path("v1/muted-words/<word>", muted_words.OneMutedWord.as_view()),
    path("v1/blocks", listing(OwnList, "blocks", "Whom the caller blocks")),
    path("v1/mutes", listing(OwnList, "mutes", "Whom the caller mutes")),
    path(
        "v1/follow-requests", listing(OwnList, "follow_requests", "Who asks to follow the caller")
    ),
    re_path(rf"^v1/follow-requests/{USER_IN_PATH}$", relationships.FollowRequest.as_view()),
    re_path(rf"^v1/followers/{USER_IN_PATH}$", relationships.Follower.as_view()),
    path("v1/users", users.Users.as_view()),
    re_path(rf"{USER}/follow$", relationships.Following.as_view()),
    re_path(rf"{USER}/block$", relationships.Blocking.as_view()),
    re_path(rf"{USER}/mute$", relationships.Muting.as_view()),
    re_path(rf"{USER}/followers$", listing(AccountList, "followers", "Who follows a user")),
    re_path(rf"{USER}/following$", listing(AccountList, "following", "Whom a user follows")),
    re_path(rf"{USER}/tokens$", tokens.UserTokens.as_view()),
    re_path(rf"{USER}$", users.User.as_view()),
]
