"""The operator's two pages. Each has a model with no table, for its place and permission."""

from contextlib import suppress
from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from feedsite.admin import ReadOnlyAdmin
from feedsite.errors import Refusal
from feedsite.redis import RedisUnavailable
from graph.accounts import find_account
from graph.references import parse_reference
from outbox.pausing import pause, resume
from posts.reading import post_id_in_path
from timelines.models import Health, Inspector
from timelines.operating.health import measure_health
from timelines.operating.inspection import inspect
from timelines.operating.memory import measure_memory
from timelines.switches import force_pull


class OnePage(ReadOnlyAdmin):
    def get_urls(self) -> list[URLPattern]:
        name = f"{self.opts.app_label}_{self.opts.model_name}_changelist"
        return [path("", self.admin_site.admin_view(self._page), name=name)]

    def respond(self, request: HttpRequest) -> HttpResponse | dict[str, Any]:
        raise NotImplementedError

    def _page(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if isinstance(found := self.respond(request), HttpResponse):
            return found
        context = {**self.admin_site.each_context(request), **found}
        context["title"] = str(self.opts.verbose_name).capitalize()
        return TemplateResponse(request, f"admin/timelines/{self.opts.model_name}.html", context)


@admin.register(Health)
class HealthPage(OnePage):
    def respond(self, request: HttpRequest) -> HttpResponse | dict[str, Any]:
        may_switch = request.user.has_perm("timelines.change_health")
        if request.method == "POST":
            if not may_switch:
                raise PermissionDenied
            self._switch(request)
            return HttpResponseRedirect(request.path)
        context: dict[str, Any] = {"health": measure_health(), "may_switch": may_switch}
        with suppress(RedisUnavailable):
            context["memory"] = measure_memory()
        return context

    def _switch(self, request: HttpRequest) -> None:
        sent = request.POST
        if "pause" in sent:
            pause(sent.get("pause", ""))
        elif "resume" in sent:
            resume(sent.get("resume", ""))
        elif "force_pull" in sent:
            force_pull(sent["force_pull"] == "on")


@admin.register(Inspector)
class InspectorPage(OnePage):
    def respond(self, request: HttpRequest) -> dict[str, Any]:
        reader, post = (request.GET.get(name, "").strip() for name in ("reader", "post"))
        context: dict[str, Any] = {"reader": reader, "post": post}
        if reader and post:
            is_bare = not reader.startswith(("@", "u_", "ext:"))
            try:
                account = find_account(parse_reference("@" * is_bare + reader, "reader"))
                inspection = inspect(account.id, post_id_in_path(post.rpartition("/")[2]))
                context |= {"account": account, "inspection": inspection}
            except Refusal as refusal:
                context["problem"] = refusal.message
        return context
