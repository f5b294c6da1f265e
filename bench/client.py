"""HTTP clients for the benchmark's own server on loopback."""

import asyncio
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import cycle
from typing import Any
from urllib.parse import urlsplit

import msgspec

from bench.report import Mismatch
from graph.tokens import LOGIN_LIFETIME, Scope, issue_token
from outbox.backlog import measure_backlog

CONNECTIONS = 8
DRAIN_SECONDS = 60

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class User:
    id: int
    token: str

    @classmethod
    def of(cls, account_id: int) -> "User":
        return cls(account_id, issue_token(account_id, list(Scope), LOGIN_LIFETIME).secret)


class Client:
    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._connection = HTTPConnection(self._address.netloc, timeout=60)
        self._used_at = 0.0

    def call(self, user: User, method: str, path: str, body: object = None) -> Any:
        if time.monotonic() - self._used_at > 5:
            self._connection.close()  # The server may have dropped it as idle.
        data = None if body is None else msgspec.json.encode(body)
        self._connection.request(method, path, data, {"Authorization": f"Bearer {user.token}"})
        response = self._connection.getresponse()
        answer = response.read()
        self._used_at = time.monotonic()
        if response.status >= 300:
            raise Mismatch(f"{method} {path} gave {response.status}: {answer[:300]!r}")
        return msgspec.json.decode(answer) if answer else None

    def post(self, user: User, content: str) -> int:
        return int(self.call(user, "POST", "/v1/posts", {"content": content})["post_id"][2:])

    def requests_a_second(self, path: str, users: Sequence[User], seconds: float) -> float:
        """Keeps a few connections busy, each request as the next user."""
        return asyncio.run(self._load(path, users, seconds))

    async def _load(self, path: str, users: Sequence[User], seconds: float) -> float:
        head = f"GET {path} HTTP/1.1\r\nHost: {self._address.netloc}\r\nAuthorization: Bearer "
        requests = cycle(f"{head}{user.token}\r\n\r\n".encode() for user in users)
        started = time.perf_counter()

        async def keep_busy() -> int:
            reader, writer = await asyncio.open_connection(
                self._address.hostname, self._address.port
            )
            answered = 0
            while time.perf_counter() - started < seconds:
                writer.write(next(requests))
                headers = await reader.readuntil(b"\r\n\r\n")
                length = _LENGTH.search(headers)
                if not headers.startswith(b"HTTP/1.1 200") or length is None:
                    raise Mismatch(f"{path} gave {headers!r}")
                await reader.readexactly(int(length[1]))
                answered += 1
            writer.close()
            return answered

        busy = asyncio.gather(*(keep_busy() for _ in range(CONNECTIONS)))
        return sum(await asyncio.wait_for(busy, seconds + 120)) / (time.perf_counter() - started)


def wait_until_drained(every_seconds: float = 0.005) -> None:
    deadline = time.monotonic() + DRAIN_SECONDS
    while (backlog := measure_backlog()).pending or backlog.dead:
        if backlog.dead or time.monotonic() > deadline:
            raise Mismatch(f"The outbox did not drain: {backlog}")
        time.sleep(every_seconds)
