from django.urls import include, path

urlpatterns = [
    path("", include("timelines.api.urls")),
    path("", include("posts.api.urls")),
    path("", include("graph.api.urls")),
]
