import json
import os
import re
import signal
import socket
import subprocess
from contextlib import suppress

import psutil
import pytest

from feedsite.launcher.stack import Stack
from feedsite.launcher.waiting import wait_until

from .shell import Shell, alive, all_end, status_of


def printed_curl(launcher):
    return re.search(r"curl .*", launcher.output.replace("\\\n", ""))[0]


def posts_from(curl):
    answer = subprocess.run(curl, shell=True, capture_output=True, check=True)
    return [post["post_id"] for post in json.loads(answer.stdout)["posts"]]


@pytest.fixture(scope="class")
def running(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("demo"))
    try:
        shell.launcher = shell.launch("demo")
        yield shell
    finally:
        shell.close()


class TestARunningDemo:
    def test_prints_its_url_and_a_curl_that_reads_a_feed(self, running):
        assert f"Feedsite is running at {running.url}" in running.launcher.output
        assert f"FEED_DATA_DIR='{running.data}'" in running.launcher.output
        assert posts_from(printed_curl(running.launcher))

    def test_listens_on_nothing_but_its_loopback_port(self, running):
        listening = {
            tuple(connection.laddr)
            for process in running.launcher.family()
            if process.uids().real == os.getuid()
            for connection in process.net_connections()
            if connection.status == psutil.CONN_LISTEN
        }
        assert listening == {("127.0.0.1", running.port)}

    def test_a_second_start_says_where_the_first_is(self, running):
        second = running.run("feedsite", "demo")
        assert second.returncode == 1
        assert "already running" in second.stderr
        assert running.url in second.stderr

    def test_another_command_shares_its_servers_and_leaves_them_running(self, running):
        postgres = Stack(running.data, {}).postgres
        pid = postgres.pid
        assert running.run("feedsite", "service_key", "backend").returncode == 0
        assert postgres.is_running()
        assert postgres.pid == pid

    def test_what_dies_is_restarted(self, running):
        redis = Stack(running.data, {}).redis
        web = next(p for p in running.launcher.family() if "granian" in p.cmdline())
        web.kill()
        psutil.Process(redis.pid).kill()
        running.launcher.wait_for("web died; restarting it")
        running.launcher.wait_for("redis died; restarting it")
        assert wait_until(lambda: status_of(f"{running.url}/readyz") == 200, 30)
        assert redis.is_running()


def test_data_survives_every_way_of_stopping_and_nothing_is_left_running(shell):
    launcher = shell.launch("demo")
    # By id, because the demo's members go on posting.
    curl = printed_curl(launcher)
    posts = posts_from(curl)
    curl = curl.replace("feed?limit=3", f"posts?ids={','.join(posts)}")
    posts = posts_from(curl)
    family = launcher.family()
    assert launcher.stop(signal.SIGINT) == 0
    assert alive(family) == []
    assert not re.search("Traceback|ERROR", launcher.output)

    launcher = shell.launch("up")
    family = launcher.family()
    launcher.stop(signal.SIGKILL)
    assert all_end(family)

    family = shell.launch("up").family()
    for process in reversed(family):
        with suppress(psutil.NoSuchProcess):
            process.kill()
    assert all_end(family)

    launcher = shell.launch("up")
    assert posts_from(curl) == posts != []
    family = launcher.family()
    assert launcher.stop(signal.SIGHUP) == 0
    assert alive(family) == []


def test_a_busy_port_is_reported_before_anything_starts(shell):
    with socket.create_server(("127.0.0.1", shell.port)):
        refused = shell.run("feedsite", "up", "--port", str(shell.port))
    assert refused.returncode == 1
    assert f"Port {shell.port} on 127.0.0.1 is in use" in refused.stderr
    assert not (shell.data / "postgres").exists()
