from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, re_path

from feedsite.admin import go_to_decision
from posts.admin.deciding import SUBJECTS, decide, decision_form_context
from posts.admin.search import SearchByPostOrAccount
from posts.models import Decision
from posts.moderation.decisions import UNDOING
from posts.moderation.reasons import notice_of


@admin.register(Decision)
class DecisionAdmin(SearchByPostOrAccount):
    list_display = ("created_at", "action", "account", "about_post", "reason", "actor_name")
    list_select_related = ("account",)
    fields = readonly_fields = (
        *("created_at", "action", "actor_name", "account", "post"),
        *("reason", "notice", "undoes"),
    )
    actions = ("undo",)

    def get_urls(self) -> list[URLPattern]:
        route = rf"^decide/({'|'.join(SUBJECTS)})/$"
        view = self.admin_site.admin_view(decide)
        return [re_path(route, view, name="posts_decision_decide"), *super().get_urls()]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        decision: Decision = kwargs["obj"]
        context["undoing"] = undoing = Decision.objects.filter(undoes=decision).first()
        if decision.action in UNDOING and not undoing and self.has_moderate_permission(request):
            context.update(decision_form_context("decision", [decision]))
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.action(description="Undo the selected decisions", permissions=["moderate"])
    def undo(self, request: HttpRequest, queryset: QuerySet[Decision]) -> HttpResponse:
        return go_to_decision("decision", queryset)

    @admin.display(description="post")
    def about_post(self, decision: Decision) -> str:
        return f"p_{decision.post_id}" if decision.post_id else ""

    @admin.display(description="the author was told")
    def notice(self, decision: Decision) -> str:
        return notice_of(decision)
