from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from feedsite.errors import Refusal
from graph.tokens import create_service_key


class Command(BaseCommand):
    help = "Makes a service key and prints it. Only its hash is kept, so it is shown this once."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what the key is for")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        try:
            self.stdout.write(create_service_key(name))
        except Refusal as refusal:
            raise CommandError(refusal.message) from None
