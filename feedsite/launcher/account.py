"""Runs servers without privileges when the launcher is root, as PostgreSQL insists."""

import os
import pwd
import subprocess
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from feedsite.launcher.reporting import LaunchError

UNPRIVILEGED_USER = "nobody"


class ServerAccount(ExitStack):
    """Starts programs as the servers' user, with the directories and the lock they are given."""

    def __init__(self, log: Path, lock_descriptor: int) -> None:
        super().__init__()
        self._log = log
        self._descriptors = [lock_descriptor]
        self._user = _unprivileged_user() if os.geteuid() == 0 else None

    def give(self, path: Path) -> None:
        if self._user:
            os.chown(path, self._user.pw_uid, self._user.pw_gid, follow_symlinks=False)

    def private_directory(self, path: Path) -> Path:
        """Makes the directory, and returns the path by which the server reaches it."""
        path.mkdir(mode=0o700, exist_ok=True)
        self.give(path)
        if not self._user or sys.platform != "linux":
            return path
        # An inherited descriptor works even when a parent, such as /root, is closed to the user.
        descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
        self.callback(os.close, descriptor)
        self._descriptors.append(descriptor)
        return Path(f"/proc/self/fd/{descriptor}")

    def spawn(self, command: Sequence[str | Path], stdin: str = "") -> subprocess.Popen[bytes]:
        reader, writer = os.pipe()
        self.callback(os.close, reader)
        with os.fdopen(writer, "w") as pipe:
            pipe.write(stdin)
        try:
            with self._log.open("ab") as log:
                return subprocess.Popen(
                    command,
                    stdin=reader,
                    stdout=log,
                    stderr=log,
                    cwd="/",
                    env={"PATH": os.defpath, "LC_ALL": "C"},
                    pass_fds=self._descriptors,
                    # Ctrl-C must reach only the launcher, which stops things in order.
                    start_new_session=True,
                    umask=0o077,
                    user=self._user.pw_uid if self._user else None,
                    group=self._user.pw_gid if self._user else None,
                    extra_groups=[] if self._user else None,
                )
        except OSError as error:
            who = f" as the user {UNPRIVILEGED_USER}" if self._user else ""
            raise LaunchError(
                f"Cannot run {command[0]}{who}: {error.strerror}. Set FEED_CACHE_DIR to a "
                "directory from which that user can run programs."
            ) from error


def _unprivileged_user() -> pwd.struct_passwd:
    try:
        return pwd.getpwnam(UNPRIVILEGED_USER)
    except KeyError:
        raise LaunchError(
            f"The servers do not run as root, and there is no user {UNPRIVILEGED_USER} to run "
            "them as. Run the command as an ordinary user."
        ) from None
