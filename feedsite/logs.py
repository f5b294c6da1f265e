"""One JSON object a line, with nothing that a user wrote and no secret."""

import logging
import traceback
from pathlib import Path
from typing import Any

from pythonjsonlogger.json import JsonFormatter

from feedsite.correlation import correlation_id


class PlainError(Exception):
    """Its message is ours alone, and so may be shown."""


def cause_of(error: BaseException) -> str:
    """Its type and place. An exception's message may quote a user's text, so it is left out."""
    if isinstance(error, PlainError) or isinstance(error.__cause__, PlainError):
        return str(error)
    state = getattr(error.__cause__, "sqlstate", None)
    places = [
        f" at {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}"
        for frame in traceback.extract_tb(error.__traceback__)
        if "site-packages/django" not in frame.filename and "/psycopg" not in frame.filename
    ]
    return type(error).__name__ + (f" (SQLSTATE {state})" if state else "") + "".join(places[-1:])


def _stack_of(error: BaseException) -> list[str]:
    frames = traceback.extract_tb(error.__traceback__)
    return [f"{frame.filename}:{frame.lineno} in {frame.name}" for frame in frames]


class Formatter(JsonFormatter):
    def add_fields(
        self, log_data: dict[str, Any], record: logging.LogRecord, message_dict: dict[str, Any]
    ) -> None:
        """Leaves out a record's extras: Django's hold the request, and so its query."""
        log_data.update(
            time=self.formatTime(record, "%Y-%m-%dT%H:%M:%S%z"),
            level=record.levelname,
            logger=record.name,
            message=record.message,
        )
        if correlation := correlation_id():
            log_data["correlation_id"] = correlation
        if error := record.exc_info and record.exc_info[1]:
            log_data.update(error=cause_of(error), stack=_stack_of(error))
