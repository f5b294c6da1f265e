"""The base of the product's own commands."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError

from feedsite.errors import Refusal


class PlainCommand(BaseCommand):
    """A refusal ends it with its message and no traceback."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
