from io import StringIO

from django.core.management import call_command

from feedsite.management.commands import up


class Command(up.Command):
    help = "Like `up`, with a demo community and its own default data directory."
    default_directory_name = "demo"

    def prepare(self, url: str) -> str:
        logins = StringIO()
        call_command("seed_demo", url=url, stdout=logins)
        return logins.getvalue()
