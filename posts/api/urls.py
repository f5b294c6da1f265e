from django.urls import path, re_path

from graph.api.endpoint import USER_IN_PATH
from posts.api import batches, engagement, moderation, posts

# An external id may hold slashes, so the addresses that go on after it come first.
POST = r"^v1/posts/(?P<post>ext:.+|[^/]+)"

urlpatterns = [
    path("v1/posts", posts.Posts.as_view()),
    re_path(rf"{POST}/like$", engagement.Liking.as_view()),
    re_path(rf"{POST}/repost$", engagement.Reposting.as_view()),
    re_path(rf"{POST}/replies$", posts.Replies.as_view()),
    re_path(rf"{POST}/takedown$", moderation.Takedown.as_view()),
    re_path(rf"{POST}$", posts.OnePost.as_view()),
    path("v1/batch/follows", batches.Follows.as_view()),
    path("v1/batch/posts", batches.Posts.as_view()),
    path("v1/reports", moderation.Reports.as_view()),
    path("v1/notices", moderation.Notices.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/posts$", posts.AuthorPosts.as_view()),
    re_path(rf"^v1/users/{USER_IN_PATH}/suspension$", moderation.Suspension.as_view()),
]
