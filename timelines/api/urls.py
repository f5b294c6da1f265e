from django.urls import path

from timelines.api import export, feed, operations

urlpatterns = [
    path("v1/feed", feed.Feed.as_view()),
    path("v1/export", export.OwnData.as_view()),
    path("v1/status", operations.Status.as_view()),
    path("metrics", operations.Metrics.as_view()),
]
