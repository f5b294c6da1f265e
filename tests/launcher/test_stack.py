import os
import signal

import psycopg
import pytest
import redis

from feedsite.launcher.programs import POSTGRES, REDIS, find_program
from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.stack import Stack, running_stack, temporary_stack


def select(stack, expressions):
    with psycopg.connect(stack.directory.database_url) as connection:
        return connection.execute(f"SELECT {expressions}").fetchone()


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """Nothing is cached or can be fetched, and both servers are on PATH."""
    folders = [str(find_program(software).path.parent) for software in (POSTGRES, REDIS)]
    monkeypatch.setenv("PATH", os.pathsep.join([*folders, os.environ["PATH"]]))
    monkeypatch.setenv("FEED_SERVERS", "auto")
    monkeypatch.setenv("FEED_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("FEED_CONDA_MIRROR", (tmp_path / "no-mirror").as_uri())


def test_servers_are_private_durable_and_know_unicode_whatever_the_path(tmp_path):
    with running_stack(tmp_path / ("a long, odd name é " * 8)) as stack:
        settings = "current_setting('fsync'), current_setting('listen_addresses')"
        assert select(stack, f"lower('É'), {settings}") == ("é", "on", "")
        with pytest.raises(psycopg.OperationalError, match="password"):
            psycopg.connect(stack.directory.database_url, password="wrong")
        with pytest.raises(redis.AuthenticationError):
            redis.Redis(unix_socket_path=str(stack.directory.redis_socket), retry=None).ping()
        with redis.Redis.from_url(stack.directory.redis_url) as client:
            assert client.config_get("port") == {"port": "0"}
    assert not stack.directory.sockets.parent.exists()


def test_redis_restarts_alone_from_an_old_snapshot():
    with temporary_stack(explicit={"DATABASE_URL": "postgres:///unused"}) as stack:
        assert not stack.postgres.is_running()
        with redis.Redis.from_url(stack.directory.redis_url) as client:
            client.set("state", "old")
            client.save()
            old = stack.redis.snapshot.read_bytes()
            client.set("state", "new")
        stack.redis.stop()
        stack.redis.snapshot.write_bytes(old)
        stack.redis.start()
        with redis.Redis.from_url(stack.directory.redis_url) as client:
            assert client.get("state") == b"old"
    assert not stack.directory.path.exists()


def test_installed_servers_are_the_fallback(offline, capfd):
    with temporary_stack() as stack:
        assert select(stack, "1") == (1,)
        assert stack.redis.is_running()
    said = capfd.readouterr()
    assert said.err.count("The download failed") == said.err.count("Using the installed") == 2
    assert said.out == ""


def test_a_directory_from_an_unavailable_version_names_it(offline, tmp_path):
    postgres = Stack(tmp_path / "data", {}).postgres
    postgres.cluster.mkdir(parents=True)
    (postgres.cluster / "PG_VERSION").write_text("99\n")
    with pytest.raises(LaunchError, match="made by PostgreSQL 99"):
        postgres.start()


def test_a_command_goes_on_without_a_frozen_redis(capfd):
    with temporary_stack(explicit={"DATABASE_URL": "postgres:///unused"}) as stack:
        os.kill(stack.redis.pid, signal.SIGSTOP)
        try:
            stack.redis.start()
        finally:
            os.kill(stack.redis.pid, signal.SIGCONT)
    assert "redis does not answer" in capfd.readouterr().err
