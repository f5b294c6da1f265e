from django.urls import path, re_path

from graph.api.endpoint import USER_IN_PATH
from posts.api import posts

urlpatterns = [
    path("v1/posts", posts.Posts.as_view()),
    path("v1/posts/<post>", posts.OnePost.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/posts$", posts.AuthorPosts.as_view()),
]
