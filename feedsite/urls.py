"""The pages. The API's addresses are in `feedsite.api.urls`."""

from django.conf import settings
from django.contrib import admin
from django.urls import include, path

admin.site.site_header = admin.site.site_title = "Feedsite"

handler500 = "feedsite.refusal_pages.server_error_page"

urlpatterns = [
    path("admin/password_change/", include("graph.password_page")),
    path("admin/", admin.site.urls),
]
if settings.FEED_UI:
    urlpatterns.append(path("", include("timelines.pages.urls")))
else:
    admin.site.site_url = None
