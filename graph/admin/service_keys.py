from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from feedsite.admin import ReadOnlyAdmin
from graph.models import ServiceKey
from graph.service_keys import create_service_key, rotate_service_keys, service_keys
from graph.tokens import MAX_NAME_LENGTH, digest_of, revoke


class NewKeyForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME_LENGTH, help_text="What will use it.")
    read_only = forms.BooleanField(
        required=False, help_text="It reads everything, as anyone, and changes nothing."
    )


@admin.register(ServiceKey)
class ServiceKeyAdmin(ReadOnlyAdmin):
    list_display = fields = ("name", "read_only", "created_at", "last_used_at", "expires_at")
    actions = ("rotate", "revoke_keys")

    def get_queryset(self, request: HttpRequest) -> QuerySet[ServiceKey]:
        return service_keys().order_by("-id")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("graph.add_servicekey")

    @admin.display(boolean=True)
    def read_only(self, key: ServiceKey) -> bool:
        return key.is_read_only

    def add_view(
        self, request: HttpRequest, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = NewKeyForm(request.POST or None)
        if form.is_valid():
            return self._show(request, create_service_key(**form.cleaned_data))
        return self._page(request, {"form": form})

    @admin.action(description="Rotate the selected key", permissions=["add"])
    def rotate(self, request: HttpRequest, queryset: QuerySet[ServiceKey]) -> HttpResponse | None:
        if len(queryset) != 1:
            messages.warning(request, "Select one key.")
            return None
        self.log_change(request, queryset[0], "Rotated.")
        return self._show(request, rotate_service_keys(queryset), was_rotated=True)

    @admin.action(description="Revoke the selected keys", permissions=["add"])
    def revoke_keys(self, request: HttpRequest, queryset: QuerySet[ServiceKey]) -> None:
        self.log_deletions(request, queryset)
        messages.success(request, f"{revoke(queryset)} revoked.")

    def _show(self, request: HttpRequest, secret: str, was_rotated: bool = False) -> HttpResponse:
        """In the answer itself: a message would carry the secret in a cookie."""
        self.log_addition(request, service_keys().get(digest=digest_of(secret)), "Made.")
        return self._page(request, {"secret": secret, "was_rotated": was_rotated})

    def _page(self, request: HttpRequest, context: dict[str, Any]) -> HttpResponse:
        context |= {**self.admin_site.each_context(request), "title": "New service key"}
        return TemplateResponse(request, "admin/graph/service_key.html", context)
