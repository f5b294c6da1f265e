"""Takes the place of the admin's "change password" page, to go through the same functions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.forms import AdminPasswordChangeForm
from django.contrib.auth.views import PasswordChangeView
from django.http import HttpRequest
from django.urls import path, reverse_lazy

from feedsite.errors import Forbidden
from graph.editing import change_password
from graph.models import Account
from graph.tokens import confirm_password


class OwnPasswordForm(AdminPasswordChangeForm):
    def __init__(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._request, self._account = request, self.user

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        try:
            confirm_password(self._request, self._account.id, password)
        except Forbidden:
            raise forms.ValidationError(self.error_messages["password_incorrect"]) from None
        return password

    def save(self, commit: bool = True) -> Account:
        change_password(self._account.id, self.cleaned_data["new_password1"])
        self._account.refresh_from_db()  # So that this login is kept.
        return self._account


class OwnPasswordView(PasswordChangeView):
    form_class = OwnPasswordForm
    success_url = reverse_lazy("admin:password_change_done")

    def get_form_kwargs(self) -> dict[str, Any]:
        return {**super().get_form_kwargs(), "request": self.request}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return {**admin.site.each_context(self.request), **super().get_context_data(**kwargs)}


urlpatterns = [path("", admin.site.admin_view(OwnPasswordView.as_view()))]
