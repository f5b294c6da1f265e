from typing import Any

import msgspec
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from feedsite.admin import ReadOnlyAdmin
from ranking.models import WeightSet
from ranking.weights import activate, active_weights, roll_back


@admin.register(WeightSet)
class WeightSetAdmin(ReadOnlyAdmin):
    list_display = ("__str__", "note", "is_active", "created_at", "activated_at")
    actions = ("make_active", "withdraw")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("ranking.add_weightset")

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return msgspec.structs.asdict(active_weights()[1])

    @admin.display(description="active", boolean=True)
    def is_active(self, weights: WeightSet) -> bool:
        return weights.id == active_weights()[0]

    @admin.action(description="Activate the selected version", permissions=["add"])
    def make_active(self, request: HttpRequest, queryset: QuerySet[WeightSet]) -> None:
        if len(queryset) == 1:
            activate(queryset[0].id)
            self.log_change(request, queryset[0], "Activated.")
            messages.success(request, f"{queryset[0]} is active.")
        else:
            messages.warning(request, "Select one version.")

    @admin.action(description="Roll back the selected versions", permissions=["add"])
    def withdraw(self, request: HttpRequest, queryset: QuerySet[WeightSet]) -> None:
        for weights in queryset:
            roll_back(weights.id)
            self.log_change(request, weights, "Rolled back.")
        version, _ = active_weights()
        messages.success(
            request, f"{f'Version {version}' if version else 'The default'} is active."
        )
