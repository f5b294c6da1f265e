from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator

from feedsite.admin import MAX_COUNTED, go_to_decision
from feedsite.ids import parse_number
from posts.admin.deciding import decision_form_context
from posts.admin.search import SearchByPostOrAccount
from posts.models import Case, Decision, Exhibit, Post, Report
from posts.moderation.reasons import in_words

MAX_SHOWN = 20
MAX_RECENT_POSTS = 5
ROLES = (Exhibit.Role.PARENT, Exhibit.Role.POST, Exhibit.Role.PROFILE)


class State(admin.SimpleListFilter):
    title = parameter_name = "state"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("closed", "Closed")]

    def choices(self, changelist: ChangeList) -> Any:
        default, *others = super().choices(changelist)
        return [{**default, "display": "Open"}, *others]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Case]) -> QuerySet[Case]:
        return queryset.filter(closed_by__isnull=not self.value())


@admin.register(Case)
class CaseAdmin(SearchByPostOrAccount):
    list_display = ("subject", "account", "report_count", "a_reason", "opened_at")
    list_select_related = ("account",)
    list_filter = (State,)
    actions = ("decide",)

    def get_ordering(self, request: HttpRequest) -> tuple[str, ...]:
        return ("-id",) if request.GET.get("state") else ("-report_count", "opened_at", "id")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Case]:
        exhibits = Exhibit.objects.filter(case=OuterRef("id"), role=Exhibit.Role.POST)
        reports = Report.objects.filter(case=OuterRef("id")).order_by("case", "reporter")
        cases: QuerySet[Case] = super().get_queryset(request)
        return cases.annotate(
            text=Subquery(exhibits.order_by("-id").values("text")[:1]),
            reason=Subquery(reports.values("reason")[:1]),
        )

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        case: Case = kwargs["obj"]
        posts = Post.objects.filter(author_id=case.account_id, deleted_at=None, repost_of=None)
        # Paged, so that no amount of editing or reporting can push a version out of sight.
        page = min(parse_number(request.GET.get("page", "")) or 1, MAX_COUNTED)
        shown = slice((page - 1) * MAX_SHOWN, page * MAX_SHOWN + 1)
        reports = list(case.reports.select_related("reporter").order_by("-id")[shown])
        exhibits = [list(case.exhibits.filter(role=role).order_by("-id")[shown]) for role in ROLES]
        context.update(
            title=f"Reports on {'a post by ' if case.post_id else ''}{case.account}",
            subtitle=None,
            exhibits=[exhibit for versions in exhibits for exhibit in versions[:MAX_SHOWN]],
            next_page=page + 1 if max(map(len, [reports, *exhibits])) > MAX_SHOWN else None,
            reports=[(report, in_words(report.reason)) for report in reports[:MAX_SHOWN]],
            history=Decision.objects.filter(account_id=case.account_id).order_by("-id")[:MAX_SHOWN],
            recent_posts=posts.order_by("-id")[:MAX_RECENT_POSTS],
        )
        if case.closed_by_id is None and self.has_moderate_permission(request):
            context.update(decision_form_context("case", [case]))
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.action(description="Decide the selected cases", permissions=["moderate"])
    def decide(self, request: HttpRequest, queryset: QuerySet[Case]) -> HttpResponse:
        return go_to_decision("case", queryset)

    @admin.display(description="reported")
    def subject(self, case: Any) -> str:
        if case.post_id is None:
            return "The account"
        return Truncator(case.text).chars(100) if case.text else "A post"

    @admin.display(description="for example")
    def a_reason(self, case: Any) -> str:
        return Truncator(in_words(case.reason)).chars(60)
