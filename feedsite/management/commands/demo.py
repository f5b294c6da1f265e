from io import StringIO

from django.core.management import call_command

from feedsite.management.commands import up


class Command(up.Command):
    help = "Like `up`, with a demo community and its own default data directory."
    default_directory_name = "demo"
    # The threshold is low enough for one account among a few hundred to be pulled.
    default_settings = {
        **up.Command.default_settings,
        "FEED_OPEN_SIGNUP": "on",
        "FEED_PULL_THRESHOLD": "200",
    }
    is_demo = True

    def prepare(self, url: str) -> str:
        logins = StringIO()
        call_command("seed_demo", url=url, stdout=logins)
        return logins.getvalue()
