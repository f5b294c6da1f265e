import json
import os
import shlex
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import yaml

from feedsite.database import query
from feedsite.launcher.children import Child
from feedsite.launcher.waiting import wait_until
from tests.support.people import Caller
from tests.support.processes import environment_of

ROOT = Path(__file__).parents[2]
DOCKER = ROOT / "docker"
SERVICES = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"]
PATH = os.pathsep.join([str(Path(sys.executable).parent), *os.get_exec_path()])


def site_environment(stack):
    return environment_of(stack) | {"PATH": PATH}


@contextmanager
def running(command, environment):
    """Compose and the shell spell `${NAME:-default}` alike."""
    child = Child(command, ["/bin/sh", "-c", f"exec {command}"], environment)
    child.start()
    try:
        yield child.process
    finally:
        child.kill()


def service(name, environment):
    return running(SERVICES[name]["command"], environment)


def is_healthy(name, environment):
    form, *words = SERVICES[name]["healthcheck"]["test"]
    command = (words[0] if form == "CMD-SHELL" else shlex.join(words)).replace("$$", "$")
    done = subprocess.run(command, shell=True, env=environment, capture_output=True, check=False)
    return done.returncode == 0


def someone_waits_for_a_lock(count=1):
    waiting = (
        "SELECT 1 FROM pg_stat_activity"
        " WHERE datname = current_database() AND wait_event_type = 'Lock'"
    )
    return wait_until(lambda: len(query(waiting)) >= count, 60)


class Remote(Caller):
    """Calls the API over HTTP."""

    def __init__(self, url, token, **headers):
        super().__init__(token, **headers)
        self.url = url

    def ok(self, method, path, body=None, headers=None, **query):
        given = "&".join(f"{name}={value}" for name, value in query.items() if value is not None)
        with closing(HTTPConnection(urlsplit(self.url).netloc, timeout=30)) as web:
            web.request(method, f"{path}?{given}", body and json.dumps(body), self.headers)
            response = web.getresponse()
            content = response.read()
        assert response.status < 300, (response.status, content)
        return json.loads(content) if content else None
