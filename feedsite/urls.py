"""The pages. The API's addresses are in `feedsite.api.urls`."""

from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView, TemplateView

from feedsite.api.schema import schema_view

admin.site.site_header = admin.site.site_title = "Feedsite"

handler404 = "feedsite.refusal_pages.not_found_page"
handler500 = "feedsite.refusal_pages.server_error_page"

urlpatterns = [
    path("favicon.ico", RedirectView.as_view(url="/static/feedsite/icon.svg")),
    path("openapi.json", schema_view, name="schema"),
    path("docs", TemplateView.as_view(template_name="api_docs.html")),
    path("admin/password_change/", include("graph.password_page")),
    path("admin/", admin.site.urls),
]
if settings.FEED_UI:
    urlpatterns.append(path("", include("timelines.pages.urls")))
else:
    admin.site.site_url = None
