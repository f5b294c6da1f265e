from typing import Any, cast

from django import forms
from django.contrib import admin
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from feedsite.admin import DeletingAdmin, decision_url, go_to_decision, link_list, link_to
from feedsite.errors import Refusal
from graph.accounts import check_password_strength, check_profile, create_account
from graph.editing import change_password, set_access, update_profile
from graph.erasure import delete_account
from graph.handles import clean_handle, fold_handle
from graph.models import Account
from graph.references import parse_reference

PROFILE_FIELDS = ("handle", "display_name", "bio", "avatar_url", "is_private")


def accounts_matching(term: str) -> Q:
    """`u_ID`, `@handle`, `ext:ID`, or the start of a handle: each is one index lookup."""
    prefix = fold_handle(term)
    found = Q(handle__gte=prefix, handle__lt=f"{prefix}~") if prefix else Q(id=0)
    try:
        return found | Q(tuple(parse_reference(term, "search")))
    except Refusal:
        return found


class AccountForm(forms.ModelForm[Account]):
    new_password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
        help_text="Setting one ends the account's logins and tokens.",
    )

    class Meta:
        widgets = {"display_name": forms.TextInput, "avatar_url": forms.TextInput}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Only what the admin changed is saved: the owner may have gone private since it was shown.
        for name, field in self.fields.items():
            field.show_hidden_initial = name != "new_password"

    def clean(self) -> dict[str, Any]:
        fields = self.cleaned_data
        fields["avatar_url"] = fields.get("avatar_url") or None
        fields["bio"] = fields.get("bio", "").replace("\r\n", "\n")
        try:
            check_profile(fields.get("display_name", ""), fields["bio"], fields["avatar_url"])
            if "handle" in fields:
                fields["handle"] = clean_handle(fields["handle"])
            if fields.get("new_password"):
                check_password_strength(fields["new_password"])
        except Refusal as refusal:
            raise forms.ValidationError(refusal.message) from None
        super().clean()
        return fields


class Standing(admin.SimpleListFilter):
    title = parameter_name = "standing"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("suspended", "Suspended"), ("staff", "Staff")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Account]) -> QuerySet[Account]:
        chosen = {"suspended": Q(suspended_until__gt=Now()), "staff": Q(is_staff=True)}
        return queryset.filter(chosen.get(self.value() or "", Q()))


@admin.register(Account)
class AccountAdmin(DeletingAdmin):
    form = AccountForm
    list_display = (
        "handle",
        "display_name",
        "follower_count",
        "post_count",
        "suspension",
        "created_at",
    )
    list_filter = (Standing,)
    search_fields = ("handle",)
    search_help_text = "The start of a handle, or @handle, u_ID or ext:EXTERNAL_ID."
    readonly_fields = (
        *("moderation", "suspension", "external_id", "created_at"),
        *("follower_count", "following_count", "post_count"),
    )
    filter_horizontal = ("groups",)
    actions = ("moderate",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Account]:
        return super().get_queryset(request).filter(deleted_at=None)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Account], search_term: str
    ) -> tuple[QuerySet[Account], bool]:
        if not (term := search_term.strip()):
            return queryset, False
        # Found first and then ordered, or a common prefix could have every account scanned by id.
        found = Account.objects.filter(accounts_matching(term)).order_by("handle")[:1000]
        return queryset.filter(id__in=list(found.values_list("id", flat=True))), False

    def get_fields(self, request: HttpRequest, obj: Account | None = None) -> list[Any]:
        facts = [name for name in self.readonly_fields if obj and name != "external_id"]
        if not request.user.is_superuser:
            return [*PROFILE_FIELDS, *facts]
        access = ["new_password", "is_staff", "is_superuser", "groups"]
        return [*PROFILE_FIELDS, *facts, *(["external_id"] if obj else []), *access]

    def get_form(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, *args, **kwargs)
        if not request.user.is_superuser:
            # A declared field is in the form even when the page leaves it out.
            form.base_fields.pop("new_password", None)
        return form

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("graph.add_account")

    def has_change_permission(self, request: HttpRequest, obj: Account | None = None) -> bool:
        return request.user.has_perm("graph.change_account") and _outranks(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Account | None = None) -> bool:
        return super().has_delete_permission(request) and _outranks(request, obj)

    def save_model(self, request: HttpRequest, obj: Account, form: Any, change: bool) -> None:
        fields, changed = form.cleaned_data, set(form.changed_data)
        if not change:
            obj.id = create_account(**{name: fields[name] for name in PROFILE_FIELDS}).id
            obj.refresh_from_db()
        elif edited := changed.intersection(PROFILE_FIELDS):
            update_profile(obj.id, **{name: fields[name] for name in edited})
        if access := changed.intersection(("is_staff", "is_superuser")):
            set_access(obj.id, **{name: fields[name] for name in access})
        if "new_password" in changed:
            change_password(obj.id, fields["new_password"])

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        if "groups" in form.changed_data:
            super().save_related(request, form, formsets, change)

    def delete_model(self, request: HttpRequest, obj: Account) -> None:
        delete_account(obj.id)

    @admin.action(description="Moderate the selected accounts", permissions=["moderate"])
    def moderate(self, request: HttpRequest, queryset: QuerySet[Account]) -> HttpResponse:
        return go_to_decision("account", queryset)

    @admin.display(description="suspension")
    def suspension(self, account: Account) -> str:
        return account.suspension_notice if account.is_suspended else ""

    @admin.display(description="moderation")
    def moderation(self, account: Account) -> str:
        search = f"?q=u_{account.id}"
        return link_list(
            link_to(decision_url("account", [account]), "Decide"),
            link_to(reverse("admin:posts_post_changelist") + search, "Posts"),
            link_to(reverse("admin:posts_decision_changelist") + search, "History"),
        )


def _outranks(request: HttpRequest, account: Account | None) -> bool:
    return account is None or cast("Account", request.user).outranks(account)
