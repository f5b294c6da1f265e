from django.urls import include, path

from bench.baselines import views, writes

urlpatterns = [
    path("", include("feedsite.api.urls")),
    path("v1/baseline/activity-stream", views.ActivityStream.as_view()),
    path("v1/baseline/orm-pull", views.OrmPull.as_view()),
    path("v1/baseline/push", views.ConventionalPush.as_view()),
    path("v1/baseline/text-only", views.TextOnlyPush.as_view()),
    path("v1/baseline/empty", views.Empty.as_view()),
    path("v1/baseline/posts", writes.creating(writes.NewPost, "author")),
    path("v1/baseline/likes", writes.creating(writes.NewLike, "account")),
    path("v1/baseline/follows", writes.creating(writes.NewFollow, "follower")),
]
