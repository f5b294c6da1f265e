from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from urllib3.util import Url, parse_url

from outbox.models import Webhook, new_secret
from outbox.webhooks.delivery import EVENT_TYPES


class WebhookForm(forms.ModelForm[Webhook]):
    url = forms.CharField(label="URL", max_length=2000, widget=forms.TextInput({"size": 70}))
    event_types = forms.MultipleChoiceField(
        choices=lambda: [(kind, kind) for kind in sorted(EVENT_TYPES)],
        widget=forms.CheckboxSelectMultiple,
    )

    def clean_url(self) -> str:
        """Django's own check refuses a host without a dot, such as a Compose service."""
        url: str = self.cleaned_data["url"]
        try:
            parts = parse_url(url)
        except ValueError:
            parts = Url()
        if parts.scheme not in ("http", "https") or not parts.host or parts.auth:
            raise forms.ValidationError("Give an http or https address, without a login in it.")
        return url


@admin.register(Webhook)
class WebhookAdmin(admin.ModelAdmin[Webhook]):
    form = WebhookForm
    list_display = ("name", "event_types", "is_active")
    actions = ("renew_secret",)

    def get_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[Any]:
        # Whoever may only look sees neither the secret nor the address, which can be one too.
        if obj and not self.has_change_permission(request):
            return ["name", "is_active"]
        return ["name", "url", "event_types", "is_active", *self.get_readonly_fields(request, obj)]

    def get_readonly_fields(self, request: HttpRequest, obj: Webhook | None = None) -> list[str]:
        return ["secret"] if obj else []

    @admin.action(description="Give the selected webhooks new secrets", permissions=["change"])
    def renew_secret(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        for webhook in queryset:
            Webhook.objects.filter(id=webhook.id).update(secret=new_secret())
            self.log_change(request, webhook, "Gave it a new secret.")
