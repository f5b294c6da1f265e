"""The files of docker/, before their own checkers."""

import json
import os
import shutil
import subprocess

import pytest

from feedsite.launcher.programs import Software, find_exact_program
from feedsite.launcher.services import STOP_SECONDS
from outbox.events import QUEUES
from tests.deploying.support import DOCKER, SERVICES
from tests.support.programs import require_program

COMPOSE = Software("Compose", "docker-compose", 5, 5, ("docker-compose",), "")
REQUIRED = [
    *("SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD", "FEED_METRICS_TOKEN"),
    *("GRAFANA_PASSWORD", "ALLOWED_HOSTS"),
]


@pytest.fixture
def files(tmp_path):
    """A copy without any real site's secrets."""
    private = shutil.ignore_patterns(".env", "tls", "acme", "*.dump")
    return shutil.copytree(DOCKER, tmp_path / "docker", ignore=private)


@pytest.fixture(scope="module")
def compose():
    # Debian 12 packages version 1, which cannot read the file.
    fetched = find_exact_program(COMPOSE, COMPOSE.fetched_major)
    return require_program(str(fetched.path) if fetched else "docker-compose")


def configure(compose, files, names):
    (files / ".env").write_text("".join(f"{name}={name.lower()}\n" for name in names))
    return subprocess.run(
        [compose, "--profile", "monitoring", "config", "--format", "json"],
        cwd=files,
        env={"PATH": os.defpath, "HOME": str(files)},
        capture_output=True,
        text=True,
        check=False,
    )


def test_compose_accepts_the_file_and_it_keeps_its_promises(compose, files):
    done = configure(compose, files, [*REQUIRED, "FEED_SCORER"])
    assert (done.returncode, done.stderr) == (0, "")
    services = json.loads(done.stdout)["services"]
    assert [name for name in services if "ports" in services[name]] == ["proxy"]
    assert [name for name in services if "healthcheck" not in services[name]] == ["migrate"]
    web = services["web"]["environment"]
    assert web["FEED_TRUSTED_PROXIES"] == services["proxy"]["networks"]["front"]["ipv4_address"]
    assert web["FEED_SCORER"] == "feed_scorer"
    assert int(services["web"]["stop_grace_period"].removesuffix("s")) > STOP_SECONDS
    for name, service in services.items():
        for mount in service.get("volumes", []):
            if mount["type"] == "bind" and not mount["target"].endswith(("/tls", "/acme")):
                assert (files / mount["source"]).exists(), name


@pytest.mark.parametrize("missing", REQUIRED)
def test_compose_names_a_missing_secret(compose, files, missing):
    done = configure(compose, files, set(REQUIRED) - {missing})
    assert done.returncode != 0
    assert f"required variable {missing} is missing" in done.stderr


def test_every_queue_has_a_worker():
    for queue in QUEUES:
        assert f"worker --queues {queue.name} " in SERVICES[queue.name]["command"]


def test_promtool_accepts_the_configuration_and_finds_the_alerts(files):
    promtool, path = require_program("promtool"), files / "prometheus/prometheus.yml"
    (secret,) = SERVICES["prometheus"]["secrets"]
    (files / secret).write_text("token")
    path.write_text(path.read_text().replace("/run/secrets", str(files)))
    done = subprocess.run(
        [promtool, "check", "config", path], capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "1 rule files found" in done.stdout
