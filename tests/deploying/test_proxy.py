"""The real nginx, with the real configuration on other ports and paths, in front of web."""

import json
import re
import ssl
import subprocess
from contextlib import closing
from http.client import HTTPConnection, HTTPSConnection

from django.conf import settings

from feedsite.launcher.ports import free_port
from feedsite.launcher.waiting import wait_until
from tests.deploying.support import DOCKER, ROOT, running
from tests.launcher.shell import status_of
from tests.support.processes import real_processes
from tests.support.programs import require_program

CERTIFICATE = re.search(r"mkdir -p tls.*?(?=```)", (ROOT / "docs/deploying.md").read_text(), re.S)[
    0
]
CLIENT = "127.0.0.9"  # Not the proxy's address, which web trusts.


def configure(folder, web_url):
    """Returns the free port that stands for each of the file's."""
    subprocess.run(["/bin/sh", "-ec", CERTIFICATE], cwd=folder, capture_output=True, check=True)
    text = (DOCKER / "nginx/nginx.conf").read_text()
    ports = {port: free_port() for port in re.findall(r"listen (\d+)", text)}
    for theirs, ours in {
        "/tmp/": f"{folder}/",
        "/etc/nginx/": f"{folder}/",
        "server web:8000": f"server {web_url.removeprefix('http://')}",
        # One process, as whoever runs the test, and so able to write in its folder.
        "worker_processes auto": "daemon off; master_process off",
        **{f"listen {port}": f"listen 127.0.0.1:{free}" for port, free in ports.items()},
    }.items():
        text = text.replace(theirs, ours)
    (folder / "nginx.conf").write_text(text)
    return ports


def ask(connection, method, path, body=None, headers=None):
    with closing(connection):
        connection.request(method, path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.headers, response.read()


def test_the_site_works_through_nginx(stack, author, tmp_path):
    nginx = f"{require_program('nginx', '/usr/sbin/nginx')} -e stderr -c {tmp_path}/nginx.conf"
    behind_proxy = {
        "FEED_HTTPS": "on",
        "ALLOWED_HOSTS": "localhost,web",
        "FEED_TRUSTED_PROXIES": "127.0.0.1",
        "FEED_METRICS_TOKEN": "token",
        "FEED_RATE_LOGIN_ADDRESS": "1/300",
    }
    with real_processes(stack, ["web"], **behind_proxy) as services:
        ports = configure(tmp_path, services.url)
        subprocess.run(f"{nginx} -t", shell=True, check=True)
        trust = ssl.create_default_context(cafile=tmp_path / "tls/fullchain.pem")

        def secure(*request, client=CLIENT):
            options = {"context": trust, "timeout": 10, "source_address": (client, 0)}
            return ask(HTTPSConnection("localhost", ports["8443"], **options), *request)

        def plain(port, *request):
            return ask(HTTPConnection("127.0.0.1", ports[port], timeout=10), *request)

        def log_in(client, claimed):
            body = json.dumps({"handle": "author", "password": "wrong"})
            claims = {"X-Forwarded-For": claimed, "X-Forwarded-Proto": "http"}
            return secure("POST", "/v1/tokens", body, claims, client=client)[0]

        with running(nginx, {}):
            internal = f"http://127.0.0.1:{ports['8081']}"
            assert wait_until(lambda: status_of(f"{internal}/healthz") == 200, 10)
            status, headers, _ = plain("8080", "GET", "/docs", None, {"Host": "localhost"})
            assert (status, headers["Location"]) == (301, "https://localhost/docs")

            limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
            fits = b'{"content": "hello"}'.ljust(limit)
            assert secure("POST", "/v1/posts", fits, author.headers)[0] == 201
            for body in (fits + b" ", fits * 3, [fits, fits]):  # A list is sent chunked.
                status, headers, content = secure("POST", "/v1/posts", body, author.headers)
                assert (status, json.loads(content)["error"]["code"]) == (413, "too_large")
                assert headers["X-Request-ID"]

            assert log_in(CLIENT, "192.0.2.1") == 401
            assert log_in(CLIENT, "192.0.2.2") == 429
            assert log_in("127.0.0.10", CLIENT) == 401

            token = {"Authorization": "Bearer token"}
            assert b"feed_server_up" in plain("8081", "GET", "/metrics", None, token)[2]
            assert plain("8081", "GET", "/metrics")[0] == 401
            assert plain("8081", "GET", "/v1/feed", None, author.headers)[0] == 404
