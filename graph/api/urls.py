from django.urls import path, re_path

from graph.api import muted_words, relationships, tokens, users
from graph.api.endpoint import USER_IN_PATH

USER = rf"^v1/users/{USER_IN_PATH}"

urlpatterns = [
    path("v1/tokens", tokens.Tokens.as_view()),
    path("v1/tokens/current", tokens.CurrentToken.as_view()),
    path("v1/muted-words", muted_words.MutedWords.as_view()),
    path("v1/muted-words/<word>", muted_words.OneMutedWord.as_view()),
    re_path(r"^v1/(?P<name>blocks|mutes|follow-requests)$", relationships.OwnList.as_view()),
    re_path(rf"^v1/follow-requests/{USER_IN_PATH}$", relationships.FollowRequest.as_view()),
    re_path(rf"^v1/followers/{USER_IN_PATH}$", relationships.Follower.as_view()),
    path("v1/users", users.Users.as_view()),
    re_path(rf"{USER}/follow$", relationships.Following.as_view()),
    re_path(rf"{USER}/block$", relationships.Blocking.as_view()),
    re_path(rf"{USER}/mute$", relationships.Muting.as_view()),
    re_path(rf"{USER}/(?P<name>followers|following)$", relationships.AccountList.as_view()),
    re_path(rf"{USER}/tokens$", tokens.UserTokens.as_view()),
    re_path(rf"{USER}$", users.User.as_view()),
]
