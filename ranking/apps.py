from typing import Any

from django.apps import AppConfig
from django.conf import settings
from django.core import checks
from django.utils.module_loading import import_string


class RankingConfig(AppConfig):
    name = "ranking"

    def ready(self) -> None:
        checks.register(check_scorer)


def check_scorer(**_options: Any) -> list[checks.Error]:
    if not settings.FEED_SCORER:
        return []
    try:
        problem = None if callable(import_string(settings.FEED_SCORER)) else "it is not a function"
    except ImportError as error:
        problem = str(error)
    hint = "Give the dotted path of a function in an installed module, or one on PYTHONPATH."
    message = f"FEED_SCORER={settings.FEED_SCORER} cannot be used: {problem}."
    return [checks.Error(message, hint=hint, id="ranking.E001")] if problem else []
