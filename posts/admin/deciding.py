"""The one form and view through which a moderator decides, whatever about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Model
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from feedsite.admin import MAX_SELECTED, MAY_MODERATE, decision_url
from feedsite.errors import Refusal
from feedsite.ids import parse_number
from graph.models import Account
from posts.models import Case, Decision, Post
from posts.moderation import decisions
from posts.moderation.decisions import Ruling
from posts.moderation.reasons import FOR_GOOD, MAX_EXPLANATION_LENGTH, REASON_GROUPS, Grounds

SUBJECTS: dict[str, type[Model]] = {
    "case": Case,
    "post": Post,
    "account": Account,
    "decision": Decision,
}


@dataclass(frozen=True)
class Target:
    """What a decision about a row applies to."""

    row: Any
    account_id: int
    post_id: int | None

    @classmethod
    def of(cls, row: Any) -> "Target":
        if isinstance(row, Account):
            return cls(row, row.id, None)
        if isinstance(row, Post):
            return cls(row, row.author_id, row.id)
        return cls(row, row.account_id, row.post_id)


@dataclass(frozen=True)
class Choice:
    label: str
    subjects: tuple[str, ...]
    # Takes the ruling, the target and the form's fields; returns what was decided, if anything.
    apply: Callable[[Ruling, Target, dict[str, Any]], object]
    needs_post: bool = False


def _suspend(ruling: Ruling, target: Target, fields: dict[str, Any]) -> object:
    until = timezone.now() + timedelta(days=fields["days"]) if fields["days"] else FOR_GOOD
    return decisions.suspend(ruling, target.account_id, until, target.post_id)


def _take_down_recent(ruling: Ruling, target: Target, fields: dict[str, Any]) -> object:
    return decisions.take_down_recent(ruling, target.account_id, timedelta(days=fields["recent"]))


CHOICES = {
    "dismiss": Choice("Dismiss", ("case",), lambda r, t, _: decisions.dismiss(r, t.row)),
    "take_down": Choice(
        "Take down", ("case", "post"), lambda r, t, _: decisions.take_down(r, t.post_id or 0), True
    ),
    "restore": Choice("Restore", ("post",), lambda r, t, _: decisions.restore(r, t.row.id)),
    "suspend": Choice("Suspend", ("case", "post", "account"), _suspend),
    "lift": Choice(
        "Lift the suspension", ("account",), lambda r, t, _: decisions.lift_suspension(r, t.row.id)
    ),
    "clear_profile": Choice(
        "Clear the profile",
        ("case", "account"),
        lambda r, t, _: decisions.clear_profile(r, t.account_id),
    ),
    "take_down_recent": Choice("Take down recent posts", ("case", "account"), _take_down_recent),
    "undo": Choice("Undo", ("decision",), lambda r, t, _: decisions.undo(r, t.row)),
}


class DecisionForm(forms.Form):
    reason = forms.ChoiceField(
        choices=[
            ("", "Choose a reason"),
            *(
                (group, [(code, words.capitalize()) for code, words in reasons.items()])
                for group, reasons in REASON_GROUPS.items()
            ),
        ]
    )
    explanation = forms.CharField(
        required=False,
        max_length=MAX_EXPLANATION_LENGTH,
        widget=forms.Textarea(attrs={"rows": 2, "cols": 70}),
        help_text="The author is shown the reason and this text, but not your name.",
    )
    days = forms.TypedChoiceField(
        label="Suspend for",
        coerce=int,
        initial=7,
        choices=[(1, "a day"), (3, "3 days"), (7, "a week"), (30, "30 days"), (0, "good")],
    )
    recent = forms.TypedChoiceField(
        label="Recent posts are those of",
        coerce=int,
        choices=[(1, "the last day"), (7, "the last week"), (30, "the last 30 days")],
        help_text=f"Up to {decisions.MAX_BULK_TAKEDOWN} go at a time, newest first.",
    )

    def __init__(self, offered: Sequence[str], data: Any = None) -> None:
        super().__init__(data)
        for field, choice in (("days", "suspend"), ("recent", "take_down_recent")):
            if choice not in offered:
                del self.fields[field]


def decision_form_context(subject: str, rows: Sequence[Any], data: Any = None) -> dict[str, Any]:
    have_posts = all(Target.of(row).post_id for row in rows)
    offered = {
        name: choice.label
        for name, choice in CHOICES.items()
        if subject in choice.subjects and (have_posts or not choice.needs_post)
    }
    return {
        "decision_form": DecisionForm(list(offered), data),
        "decision_url": decision_url(subject, rows),
        "offered": offered,
    }


def decide(request: HttpRequest, subject: str) -> HttpResponse:
    if not request.user.has_perm(MAY_MODERATE):
        raise PermissionDenied
    texts = request.GET.get("ids", "").split(",")[:MAX_SELECTED]
    model = SUBJECTS[subject]
    rows = list(model._default_manager.filter(pk__in=list(map(parse_number, texts))))
    if not rows:
        raise Http404
    context = decision_form_context(subject, rows, request.POST or None)
    form, name = context["decision_form"], request.POST.get("decision")
    if form.is_valid() and name in context["offered"]:
        _apply(request, CHOICES[name or ""], rows, form.cleaned_data)
        return redirect(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    context |= {**admin.site.each_context(request), "title": "Decide", "rows": rows}
    return render(request, "admin/posts/decide.html", context)


def _apply(
    request: HttpRequest, choice: Choice, rows: Sequence[Any], fields: dict[str, Any]
) -> None:
    moderator = cast("Account", request.user)
    ruling = Ruling(str(moderator), Grounds(fields["reason"], fields["explanation"]), moderator)
    made = 0
    for row in rows:
        try:
            with transaction.atomic():
                if isinstance(row, Case):
                    decisions.require_open(row)
                outcome = choice.apply(ruling, Target.of(row), fields)
        except Refusal as refusal:
            messages.warning(request, f"{row}: {refusal.message}")
        else:
            made += len(outcome) if isinstance(outcome, list) else bool(outcome)
    if made:
        messages.success(request, f"{choice.label}: {made} written to the audit log.")
    else:
        messages.info(request, "No new decision was needed or possible.")
