from django.urls import path, re_path

from graph.api.endpoint import USER_IN_PATH
from posts.api import engagement, moderation, posts

urlpatterns = [
    path("v1/posts", posts.Posts.as_view()),
    path("v1/posts/<post>", posts.OnePost.as_view()),
    path("v1/posts/<post>/like", engagement.Liking.as_view()),
    path("v1/posts/<post>/repost", engagement.Reposting.as_view()),
    path("v1/posts/<post>/replies", posts.Replies.as_view()),
    path("v1/posts/<post>/takedown", moderation.Takedown.as_view()),
    path("v1/reports", moderation.Reports.as_view()),
    path("v1/notices", moderation.Notices.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/posts$", posts.AuthorPosts.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/suspension$", moderation.Suspension.as_view()),
]
