"""A child process that never outlives its parent, and whose own children never outlive it."""

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

from feedsite.launcher.tether import if_killed


class Child:
    def __init__(self, name: str, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self.name = name
        self._command = command
        self._environment = environment
        self._tether = ExitStack()
        self.process: subprocess.Popen[bytes] | None = None

    def is_running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def start(self) -> None:
        self.kill()
        self.process = subprocess.Popen(
            self._command,
            env={**os.environ, **self._environment},
            stdin=subprocess.DEVNULL,
            # Ctrl-C must reach only the launcher, which stops things in order.
            start_new_session=True,
        )
        kill_group = f"kill -s KILL -- -{self.process.pid}"
        self._tether.enter_context(if_killed(["/bin/sh", "-c", kill_group]))

    def terminate(self) -> None:
        """Asks the child to finish what it is doing and exit."""
        if self.process:
            self.process.terminate()

    def kill(self) -> None:
        """Ends the child and whatever it started, at once."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None
        self._tether.close()
