"""What the launcher tells the operator. Standard output is left to the command being run."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError


class LaunchError(Exception):
    """Something could not start. The message gives the cause and, where there is one, the fix."""


def notify(message: str) -> None:
    # After a hang-up there is no terminal, and the shutdown must still go on.
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Exits with a message and no traceback on failures that are the operator's to fix."""
    try:
        yield
    except (ImproperlyConfigured, LaunchError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"feedsite: {error}")
    except OperationalError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"feedsite: PostgreSQL failed: {' '.join(str(error).split())}")
