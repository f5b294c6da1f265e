"""What the apps' admin pages share: they are quick on large tables, and write nothing directly."""

from collections.abc import Iterable
from typing import Any, cast

from django.contrib import admin
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.contrib.admin.views.main import ORDER_VAR
from django.core.paginator import Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.html import format_html, format_html_join

from feedsite.errors import Invalid
from feedsite.ids import parse_number

MAX_COUNTED = 10_000
MAX_SELECTED = 100
MAY_MODERATE = "posts.add_decision"


class CappedPaginator(Paginator[Any]):
    """Stops counting early. Rows beyond that are reached by searching."""

    @cached_property
    def count(self) -> int:
        return cast("QuerySet[Any]", self.object_list).order_by()[:MAX_COUNTED].count()


class ReadOnlyAdmin(admin.ModelAdmin[Any]):
    """The stock forms would write past the outbox and the caches, so each is off until replaced."""

    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ("-id",)
    sortable_by = ()

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter on any column named in the address, a password's hash included."""
        return lookup in {getattr(kind, "parameter_name", None) for kind in self.list_filter}

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if ORDER_VAR in request.GET:
            raise Invalid("This list has one order, the one that an index serves.")
        if not all(map(parse_number, request.POST.getlist(ACTION_CHECKBOX_NAME))):
            raise Invalid("The selection holds something that is not an id.")
        return super().changelist_view(request, extra_context)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_moderate_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm(MAY_MODERATE)


class DeletingAdmin(ReadOnlyAdmin):
    """The stock delete pages, with `delete_model` left to call the product's own function."""

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm(f"{self.opts.app_label}.delete_{self.opts.model_name}")

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        # Django would load every related row, to list what it is not going to delete.
        chosen = selection(objs)
        refused = {str(row) for row in chosen if not self.has_delete_permission(request, row)}
        return (
            [str(row) for row in chosen],
            {self.opts.verbose_name_plural: len(chosen)},
            refused,
            [],
        )

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in selection(queryset):
            self.delete_model(request, row)


def selection(rows: Any) -> list[Any]:
    chosen = list(rows[: MAX_SELECTED + 1])
    if len(chosen) > MAX_SELECTED:
        raise Invalid(f"Select at most {MAX_SELECTED} at a time.")
    return chosen


def decision_url(subject: str, rows: Iterable[Model]) -> str:
    ids = ",".join(str(row.pk) for row in rows)
    return f"{reverse('admin:posts_decision_decide', args=[subject])}?ids={ids}"


def go_to_decision(subject: str, queryset: QuerySet[Any]) -> HttpResponseRedirect:
    return HttpResponseRedirect(decision_url(subject, selection(queryset)))


def link_to(url: str, text: object) -> str:
    return format_html('<a href="{}">{}</a>', url, text)


def link_list(*links: str) -> str:
    return format_html_join(" · ", "{}", ([link] for link in links))
