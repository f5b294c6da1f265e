"""File locks. The kernel drops one when its last holder dies, so none is ever stale."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def _opened(path: Path) -> Iterator[int]:
    descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def lock(path: Path, *, shared: bool = False) -> Iterator[None]:
    """Waits for the lock and holds it."""
    with _opened(path) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing is not enough while a forked child has a copy of the descriptor.
            fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def try_lock(path: Path, *, shared: bool = False) -> Iterator[int | None]:
    """Yields None if the lock is taken. A child that inherits the descriptor keeps the lock."""
    with _opened(path) as descriptor:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
            acquired = True
        except BlockingIOError:
            acquired = False
        yield descriptor if acquired else None


def is_locked(path: Path) -> bool:
    with try_lock(path, shared=True) as descriptor:
        return descriptor is None
