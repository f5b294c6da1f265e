from typing import Any

from django.core.management.base import CommandParser

from feedsite.commands import PlainCommand
from graph.tokens import LOGIN_LIFETIME, Scope, issue_token
from timelines.demo.cast import ADMIN, READER, demo_password
from timelines.demo.seeding import ensure_community


class Command(PlainCommand):
    help = "Seeds an empty database with the demo community, and prints how to log in to it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--url", default="http://127.0.0.1:8000", help="where the site runs")

    def handle(self, *args: Any, url: str, **options: Any) -> None:
        reader = ensure_community()
        token = issue_token(reader, list(Scope), LOGIN_LIFETIME).secret
        self.stdout.write(
            f"Log in:  with one click, or as {READER} / {demo_password(READER)}  at {url}/\n"
            f"Admin:   {ADMIN} / {demo_password(ADMIN)}  at {url}/admin/\n\n"
            f"curl -H 'Authorization: Bearer {token}' '{url}/v1/feed?limit=3'"
        )
