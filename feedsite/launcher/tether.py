"""Cleans up after this process even when it is killed and runs no clean-up of its own."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


@contextmanager
def if_killed(command: Sequence[str]) -> Iterator[None]:
    """Runs `command` if this process dies inside the block."""
    # The shell waits on a pipe, which the kernel closes when we die; a line calls it off.
    watcher = subprocess.Popen(
        ["/bin/sh", "-c", 'read -r _ || exec "$@"', "tether", *command],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        yield
    finally:
        watcher.communicate(b"\n")
