"""The search box that posts, cases and decisions share."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from feedsite.admin import ReadOnlyAdmin
from feedsite.errors import Refusal
from feedsite.ids import POST, parse_id
from graph.handles import fold_handle
from graph.models import Account
from graph.references import Reference, parse_reference


class SearchByPostOrAccount(ReadOnlyAdmin):
    search_fields = ("id",)
    search_help_text = "A post's p_ID, or its author's handle, u_ID or ext:EXTERNAL_ID."
    post_field, account_field = "post_id", "account_id"

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        if post_id := parse_id(term, POST):
            return queryset.filter(**{self.post_field: post_id}), False
        try:
            reference = parse_reference(term, "search")
        except Refusal:
            reference = Reference("handle", fold_handle(term))
        account = Account.objects.filter(**{reference.column: reference.value}).first()
        return queryset.filter(**{self.account_field: account.id if account else 0}), False
