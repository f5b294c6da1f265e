import psycopg
import pytest

from feedsite.launcher.stack import Stack, temporary_stack
from feedsite.launcher.waiting import wait_until

from .shell import alive, status_of


def test_help_and_the_deployment_check_need_no_servers(shell):
    cache = shell.home / "cache"
    listed = shell.run("feedsite", "help", FEED_CACHE_DIR=str(cache))
    assert {"up", "demo", "serve", "service_key", "import_data"} <= set(listed.stdout.split())
    checked = shell.run("feedsite", "check", "--deploy", FEED_CACHE_DIR=str(cache))
    assert "identified no issues (0 silenced)" in checked.stdout
    assert not cache.exists()
    assert not (shell.data / "postgres").exists()


def test_commands_start_the_servers_for_as_long_as_they_run(shell):
    stack = Stack(shell.data, {})
    made = shell.run("feedsite", "service_key", "backend")
    assert made.returncode == 0, made.stderr
    assert len(made.stdout.split()) == 1
    assert not stack.postgres.is_running()

    worker = shell.start("celery", "-A", "feedsite", "worker", "-c", "1", "-l", "INFO")
    worker.wait_for("ready.")
    web = shell.start("feedsite", "serve", "--port", str(shell.port), "--workers", "1")
    assert wait_until(lambda: status_of(f"{shell.url}/readyz") == 200, 30), web.output
    family = worker.family() + web.family()

    assert worker.stop() == 0
    assert stack.postgres.is_running()
    assert web.stop() == 0
    assert not stack.postgres.is_running()
    assert not stack.redis.is_running()
    assert alive(family) == []


def test_explicit_urls_win(shell):
    with temporary_stack() as theirs:
        (shell.home / ".env").write_text(
            "".join(f"{name}={value}\n" for name, value in theirs.environment.items())
        )
        assert shell.run("feedsite", "migrate").returncode == 0
        with psycopg.connect(theirs.directory.database_url) as connection:
            assert connection.execute("SELECT count(*) FROM django_migrations").fetchone()[0] > 0
    assert not shell.data.exists()


@pytest.mark.parametrize(
    ("command", "settings", "cause"),
    [
        (["feedsite", "service_key", "x"], {"DATABASE_URL": "postgres:///x"}, "SECRET_KEY must be"),
        (["feedsite", "up"], {"FEED_HTTPS": "perhaps"}, "FEED_HTTPS must be on or off"),
        (["celery", "-A", "feedsite", "worker"], {"REDIS_URL": "host"}, "REDIS_URL must begin"),
    ],
)
def test_a_bad_setting_is_one_line(shell, command, settings, cause):
    refused = shell.run(*command, **settings)
    assert refused.returncode == 1
    [line] = refused.stderr.splitlines()
    assert cause in line
