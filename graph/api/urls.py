from django.urls import path, re_path

from graph.api import follows, tokens, users
from graph.api.endpoint import USER_IN_PATH

urlpatterns = [
    path("v1/tokens", tokens.Tokens.as_view()),
    path("v1/tokens/current", tokens.CurrentToken.as_view()),
    path("v1/users", users.Users.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/follow$", follows.Following.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/followers$", follows.FollowerList.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/following$", follows.FollowingList.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/tokens$", tokens.UserTokens.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}$", users.User.as_view()),
]
