"""Runs the product's web server, worker and beat as child processes."""

import os
import shutil
import sys
import tempfile
import urllib.request
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from feedsite.launcher.children import Child
from feedsite.launcher.ports import LOOPBACK, claimable_address, free_port
from feedsite.launcher.reporting import LaunchError, notify
from feedsite.launcher.tether import if_killed
from feedsite.launcher.waiting import wait_until

ALL_SERVICES = ("web", "worker", "beat")
METRICS_SETTING = "PROMETHEUS_MULTIPROC_DIR"
READY_SECONDS = 60
STOP_SECONDS = 15
WEB_DRAIN_SECONDS = 10
# Requests queue for a thread up to this many a worker, and only then get a 503.
QUEUED_REQUESTS = 4096

# Celery warns at length about root, for the sake of pickled messages, which it refuses here.
_QUIET_ABOUT_ROOT = "ignore:You're running the worker with superuser privileges"
_CELERY = [sys.executable, "-P", "-W", _QUIET_ABOUT_ROOT, "-m", "celery", "-q", "-A", "feedsite"]


@dataclass(frozen=True)
class WebOptions:
    host: str = LOOPBACK
    port: int | None = None  # None picks a free one.
    workers: int = 1
    threads: int = 4


@dataclass(frozen=True)
class Services:
    url: str
    children: dict[str, Child]

    def wait_until_ready(self) -> None:
        if not wait_until(self._is_ready, READY_SECONDS):
            raise LaunchError(f"{self.url}/readyz was not 200 within {READY_SECONDS} seconds.")

    def stop(self) -> None:
        children = self.children.values()
        for child in children:
            child.terminate()
        try:
            if not wait_until(lambda: not any(c.is_running() for c in children), STOP_SECONDS):
                notify(f"Killing what did not stop within {STOP_SECONDS} seconds.")
        finally:
            for child in children:
                child.kill()

    def _is_ready(self) -> bool:
        for child in self.children.values():
            if not child.is_running():
                raise LaunchError(f"{child.name} exited while starting. Its output is above.")
        without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            without_proxy.open(f"{self.url}/readyz", timeout=5).close()
        except (OSError, HTTPException):
            return False
        return True


@contextmanager
def running_services(
    environment: Mapping[str, str],
    names: Collection[str] = ALL_SERVICES,
    *,
    web: WebOptions | None = None,
    concurrency: int = 2,
    wait: bool = True,
) -> Iterator[Services]:
    """Runs the named services with `environment` laid over ours. It does not migrate.

    With `wait`, the block begins once the web server, if there is one, is ready.
    """
    web = web or WebOptions()
    port = web.port or free_port()
    address = claimable_address(web.host, port) if "web" in names else web.host
    commands = {
        "web": _web_command(address, port, web),
        "worker": _worker_command(concurrency),
        "beat": [*_CELERY, "beat", "--loglevel=WARNING"],
    }
    with ExitStack() as cleanup:
        if not {**os.environ, **environment}.get(METRICS_SETTING):
            metrics = cleanup.enter_context(_metrics_directory())
            environment = {**environment, METRICS_SETTING: str(metrics)}
        host = f"[{address}]" if ":" in address else address
        children = {name: Child(name, commands[name], environment) for name in names}
        services = Services(f"http://{host}:{port}", children)
        cleanup.callback(services.stop)
        for child in children.values():
            child.start()
        if wait and "web" in names:
            services.wait_until_ready()
        yield services


@contextmanager
def _metrics_directory() -> Iterator[Path]:
    path = Path(tempfile.mkdtemp(prefix="feedsite-metrics-"))
    with if_killed(["rm", "-rf", str(path)]):
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)


def _web_command(address: str, port: int, web: WebOptions) -> list[str]:
    return [
        *(sys.executable, "-P", "-m", "granian", "--interface=wsgi", "--factory"),
        f"--host={address}",
        f"--port={port}",
        f"--workers={web.workers}",
        f"--blocking-threads={web.threads}",
        # A thread that retires takes its PostgreSQL connection with it.
        "--blocking-threads-idle-timeout=600",
        f"--backlog={QUEUED_REQUESTS}",
        f"--backpressure={QUEUED_REQUESTS}",
        "--respawn-failed-workers",
        f"--workers-kill-timeout={WEB_DRAIN_SECONDS}",
        "--log-level=warning",
        "feedsite.launcher.application:load",
    ]


def _worker_command(concurrency: int) -> list[str]:
    return [
        *(*_CELERY, "worker", "--pool=prefork", f"--concurrency={concurrency}"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"),
    ]
