"""Runs the real commands the way a user would, with none of the test run's settings."""

import os
import signal
import subprocess
import sys
import urllib.request
from contextlib import suppress
from pathlib import Path

import psutil

from feedsite.launcher.ports import free_port
from feedsite.launcher.waiting import wait_until

SCRIPTS = Path(sys.executable).parent
KEPT_SETTINGS = {"FEED_CACHE_DIR", "FEED_CONDA_MIRROR", "FEED_SERVERS"}
DROPPED_PREFIXES = ("FEED_", "DATABASE_", "REDIS_", "CELERY_", "SECRET_", "DJANGO_", "PROMETHEUS_")


def alive(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        return False

    return [process for process in processes if is_alive(process)]


def all_end(processes):
    return wait_until(lambda: not alive(processes), 10)


def status_of(url):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(url, timeout=5) as response:
            return response.status
    except OSError as error:
        return getattr(error, "code", None)


class Background:
    def __init__(self, command, log, **options):
        self.log = log
        with log.open("w") as output:
            # Under nohup, SIGHUP would otherwise be ignored there too.
            options["preexec_fn"] = lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL)
            self.process = subprocess.Popen(command, stdout=output, stderr=output, **options)

    @property
    def output(self):
        return self.log.read_text()

    def wait_for(self, text):
        wait_until(lambda: text in self.output or self.process.poll() is not None, 90)
        assert text in self.output

    def family(self):
        leader = psutil.Process(self.process.pid)
        return [leader, *leader.children(recursive=True)]

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)


class Shell:
    def __init__(self, home):
        self.home = home
        self.data = home / "my data"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.started = []
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if name in KEPT_SETTINGS or not name.startswith(DROPPED_PREFIXES)
        } | {"FEED_DATA_DIR": str(self.data)}

    def run(self, program, *arguments, **settings):
        return subprocess.run(
            [SCRIPTS / program, *arguments],
            cwd=self.home,
            env=self.environment | settings,
            capture_output=True,
            text=True,
            timeout=90,
            check=False,
        )

    def start(self, program, *arguments, **settings):
        log = self.home / f"output-{len(self.started)}.log"
        command = [SCRIPTS / program, *arguments]
        self.started.append(
            Background(command, log, cwd=self.home, env=self.environment | settings)
        )
        return self.started[-1]

    def launch(self, command, **settings):
        options = ["--port", str(self.port), "--data-dir", str(self.data)]
        launcher = self.start("feedsite", command, *options, FEED_DATA_DIR="", **settings)
        launcher.wait_for("Ctrl-C stops everything")
        return launcher

    def close(self):
        for background in self.started:
            background.stop()
