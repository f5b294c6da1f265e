"""The life of one embedded server, which any process that shares the directory may start or stop.

A server inherits the lock on its pid file. So it is running exactly while that lock is held,
whatever was killed and whichever pids have been reused.
"""

import os
import signal
import subprocess
from abc import ABC, abstractmethod
from contextlib import suppress

from feedsite.launcher.account import ServerAccount
from feedsite.launcher.directory import DataDirectory
from feedsite.launcher.locks import is_locked, try_lock
from feedsite.launcher.programs import Program
from feedsite.launcher.reporting import LaunchError, notify
from feedsite.launcher.waiting import wait_until

START_SECONDS = 300  # Long enough to replay a full write-ahead log after a crash.
STOP_SECONDS = 120
KILL_SECONDS = 5
LOG_LINES_SHOWN = 8


class Server(ABC):
    name: str
    stop_signal: signal.Signals
    # How long to wait for one that another process started, if the site can run without it.
    patience: float | None = None

    def __init__(self, directory: DataDirectory, *, durable: bool = True) -> None:
        self.directory = directory
        self.durable = durable
        self.home = directory.path / self.name
        self.log = directory.path / f"{self.name}.log"
        self._pid_file = directory.path / f"{self.name}.pid"
        self._process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def program(self) -> Program:
        """The executable that suits this directory, fetched if need be."""

    @abstractmethod
    def _spawn(self, program: Program, account: ServerAccount) -> subprocess.Popen[bytes]: ...

    @abstractmethod
    def _answers(self) -> bool: ...

    @property
    def pid(self) -> int | None:
        """The pid of the latest start."""
        recorded = self._pid_file.read_text() if self._pid_file.exists() else ""
        return int(recorded) if recorded else None

    def is_running(self) -> bool:
        return self._pid_file.exists() and is_locked(self._pid_file)

    def start(self) -> None:
        """Returns once the server answers, whoever started it."""
        self._process = None
        if self.patience and self.is_running():
            if wait_until(self._advance_start, self.patience):
                return
            if self._process is None:
                notify(f"{self.name} does not answer. Going on without it.")
                return
        if not wait_until(self._advance_start, START_SECONDS):
            raise self._failure(f"did not answer within {START_SECONDS} seconds")

    def stop(self) -> None:
        """Stops the server with its data saved."""
        if not self._signal_and_wait(self.stop_signal, STOP_SECONDS):
            notify(f"{self.name} did not stop within {STOP_SECONDS} seconds; killing it.")
            self._signal_and_wait(signal.SIGKILL, KILL_SECONDS)
        if self._process:
            self._process.kill()  # Still alive only if its directory was deleted under it.
            self._process.wait()

    def _advance_start(self) -> bool:
        if self._process and self._process.poll() is not None:
            raise self._failure("could not start")
        if not self.is_running():
            self._launch(self.program())
        return self._answers()

    def _launch(self, program: Program) -> None:
        with try_lock(self._pid_file) as descriptor:
            if descriptor is None:
                return
            self._clear_leftovers()
            self._pid_file.write_text("")
            self.directory.make_socket_parent()
            with suppress(FileNotFoundError):
                self.log.replace(self.log.with_suffix(".previous.log"))
            self.log.touch(mode=0o600)
            with ServerAccount(self.log, descriptor) as account:
                self._process = self._spawn(program, account)
            self._pid_file.write_text(str(self._process.pid))

    @abstractmethod
    def _clear_leftovers(self) -> None:
        """Removes what a killed run left in the way. No process of that run is alive."""

    def _signal_and_wait(self, number: signal.Signals, seconds: float) -> bool:
        if self.is_running() and (pid := self.pid):
            with suppress(ProcessLookupError):
                os.kill(pid, number)
        return wait_until(lambda: not self.is_running(), seconds)

    def _failure(self, what: str) -> LaunchError:
        lines = self.log.read_text(errors="replace").splitlines()[-LOG_LINES_SHOWN:]
        return LaunchError("\n  ".join([f"{self.name} {what}. The end of {self.log}:", *lines]))
