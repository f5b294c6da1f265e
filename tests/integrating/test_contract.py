"""The schema, held against a real server."""

import json
import os
import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.test import Client
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from tests.launcher.shell import SCRIPTS, Shell
from tests.support.processes import real_processes

# With these, the fuzzer would lock itself out and test nothing but refusals.
SELF_DEFEATING = "^(revoke_current_token|delete_user|suspend|revoke_user_tokens|edit_user)$"
CLIENT = """
import sys
from feedsite_client import AuthenticatedClient
from feedsite_client.api.feed import get_feed
from feedsite_client.api.posts import create_post
from feedsite_client.models import NewPost

client = AuthenticatedClient(base_url=sys.argv[1], token=sys.argv[2])
for number in range(5):
    create_post.sync(client=client, body=NewPost(content=f"post {number}"))
page = get_feed.sync(client=client, limit=2)
while True:
    print(*(post.content for post in page.posts), sep="\\n")
    if not page.has_more:
        break
    page = get_feed.sync(client=client, limit=2, cursor=page.next_cursor)
"""


@pytest.fixture
def url(stack, site):
    with real_processes(stack, ["web"], FEED_RATE_LIMITS="off") as services:
        yield services.url


def run(folder, *command):
    environment = {**os.environ, "PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr[-2000:]
    return done.stdout


def test_the_schema_is_valid_and_every_body_has_an_example(site):
    schema = Client().get("/openapi.json").json()
    validate_schema(schema)
    assert not GENERATOR_STATS
    operations = [operation for path in schema["paths"].values() for operation in path.values()]
    bodies = [
        op["requestBody"]["content"]["application/json"] for op in operations if "requestBody" in op
    ]
    assert all(body["examples"] for body in bodies)
    assert len({operation["operationId"] for operation in operations}) == len(operations) > 45


def test_schemathesis_finds_no_500_and_no_answer_outside_the_schema(
    url, service, reader, author, tmp_path
):
    reader.follow(author)
    posts = [reader.post(), author.post(), author.reply(author.post())]
    (tmp_path / "schemathesis.toml").write_text(f"""
        [dictionaries.users]
        values = ["@author", "me", "ext:author", "ext:new"]
        [dictionaries.posts]
        values = {json.dumps(posts)}
        [parameters]
        "path.user" = {{dictionary = "users", probability = 0.8}}
        "path.post" = {{dictionary = "posts", probability = 0.8}}
        "header.X-Act-As" = "@reader"
    """)
    checks = (
        "not_a_server_error,status_code_conformance,"
        "content_type_conformance,response_schema_conformance"
    )
    examples = os.environ.get("FUZZ_EXAMPLES", "8")
    for choice in ("--exclude-operation-id-regex", "--include-operation-id-regex"):
        run(
            tmp_path,
            *(
                "schemathesis",
                "run",
                f"{url}/openapi.json",
                "--seed=1",
                f"--max-examples={examples}",
            ),
            *(f"--checks={checks}", "--phases=examples,fuzzing", choice, SELF_DEFEATING),
            *("--header", f"Authorization: Bearer {service.token}", "--generation-database=none"),
        )


def test_a_generated_client_posts_and_pages_a_feed(url, reader, tmp_path):
    output = run(
        tmp_path, "openapi-python-client", "generate", f"--url={url}/openapi.json", "--meta=none"
    )
    assert "Warning" not in output
    printed = run(tmp_path, sys.executable, "-c", CLIENT, url, reader.token)
    assert printed.splitlines() == [f"post {number}" for number in range(5)][::-1]


def test_awkward_bodies_over_a_real_connection(url, author):
    def send(body):
        web = HTTPConnection(urlsplit(url).netloc, timeout=10)
        web.request("POST", "/v1/posts", body, author.headers)
        answer = json.load(web.getresponse())
        web.close()
        return answer.get("content") or answer["error"]["code"]

    bodies = {
        b'{"content": "plain"}': "plain",
        b'{"content": "%s"}' % (b"x" * 2**20): "too_large",
        b'{"data": %s' % (b'{"a":' * 100_000): "invalid_json",
        b'{"content": "a\\u0000b"}': "invalid",
        b'{"content": "a\0b"}': "invalid_json",
        b'{"content": 1e99999999999999999999}': "invalid_json",
    }
    for body, expected in bodies.items():
        assert (send(body), send([body[:5], body[5:]])) == (
            expected,
            expected,
        )  # Whole, and chunked.


def test_the_quick_start(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "quickstart.md").read_text()
    start, *steps = re.findall(r"```sh\n(.*?)```", page, re.DOTALL)
    assert "feedsite up" in start
    shell = Shell(tmp_path)
    try:
        shell.launch("up")
        script = "\n".join(steps).replace("http://127.0.0.1:8000", shell.url)
        environment = shell.environment | {"PATH": f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"}
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            check=False,
        )
    finally:
        shell.close()
    assert done.returncode == 0, done.stdout + done.stderr
    feeds = [
        json.loads(line)["posts"] for line in done.stdout.splitlines() if "poll_cursor" in line
    ]
    assert [[post["content"] for post in feed] for feed in feeds] == [
        ["Hello"],
        ["Hello, world", "Before the move"],
    ]
    assert feeds[0][0]["data"] == {"colour": "teal"}
    assert "Hello, world" in (tmp_path / "backup.jsonl").read_text()
