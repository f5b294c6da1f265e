"""HTTP clients for the benchmark's own server on loopback."""

import re
import socket
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from itertools import cycle
from selectors import EVENT_READ, DefaultSelector
from threading import Event
from typing import Any
from urllib.parse import urlsplit

import msgspec

from bench.report import Mismatch
from graph.models import Account
from graph.tokens import LOGIN_LIFETIME, Scope, issue_token
from outbox.backlog import measure_backlog

CONNECTIONS = 8
DRAIN_SECONDS = STALL_SECONDS = 60

_HEAD = re.compile(rb"HTTP/1.1 200 .*?content-length: (\d+).*?\r\n\r\n", re.DOTALL)


@dataclass(frozen=True)
class User:
    id: int
    token: str

    @classmethod
    def of(cls, account_id: int) -> "User":
        return cls(
            account_id,
            issue_token(Account.objects.get(id=account_id), list(Scope), LOGIN_LIFETIME).secret,
        )


class Client:
    def __init__(self, url: str) -> None:
        self._address = urlsplit(url)
        self._connection = HTTPConnection(self._address.netloc, timeout=60)
        self._used_at = 0.0

    def call(self, user: User, method: str, path: str, body: object = None) -> Any:
        data = None if body is None else msgspec.json.encode(body)
        answer = self.fetch(method, path, {"Authorization": f"Bearer {user.token}"}, data)
        return msgspec.json.decode(answer) if answer else None

    def fetch(
        self, method: str, path: str, headers: dict[str, str], data: bytes | None = None
    ) -> bytes:
        if time.monotonic() - self._used_at > 5:
            self._connection.close()  # The server may have dropped it as idle.
        self._connection.request(method, path, data, headers)
        response = self._connection.getresponse()
        answer = response.read()
        self._used_at = time.monotonic()
        if response.status >= 300:
            raise Mismatch(f"{method} {path} gave {response.status}: {answer[:300]!r}")
        return answer

    def post(self, user: User, content: str) -> int:
        return int(self.call(user, "POST", "/v1/posts", {"content": content})["post_id"][2:])

    def requests_a_second(
        self,
        path: str | Mapping[User, str],
        users: Sequence[User],
        seconds: float,
        header: Callable[[User], str] = lambda user: f"Authorization: Bearer {user.token}",
    ) -> float:
        """Keeps a few connections busy, each request as the next user.

        Bare sockets, because the load shares the machine's cores with what it measures.
        """
        head = f"HTTP/1.1\r\nHost: {self._address.netloc}\r\n"
        paths = dict.fromkeys(users, path) if isinstance(path, str) else path
        requests = cycle(f"GET {paths[u]} {head}{header(u)}\r\n\r\n".encode() for u in users)
        address = self._connection.host, self._connection.port
        with ExitStack() as cleanup, DefaultSelector() as selector:
            started, answered = time.perf_counter(), 0
            for _ in range(CONNECTIONS):
                line = cleanup.enter_context(socket.create_connection(address))
                selector.register(line, EVENT_READ, line)
                line.sendall(next(requests))
            while selector.get_map():
                ready = selector.select(STALL_SECONDS)
                if not ready:
                    raise Mismatch("The server stopped answering.")
                for key, _ in ready:
                    _read_answer(key.data)
                    answered += 1
                    if time.perf_counter() - started < seconds:
                        key.data.sendall(next(requests))
                    else:
                        selector.unregister(key.data)
            return answered / (time.perf_counter() - started)


def _read_answer(line: socket.socket) -> None:
    received = line.recv(2**16)
    head = _HEAD.match(received)
    if head is None:
        raise Mismatch(f"The server answered {received[:300]!r}")
    if missing := head.end() + int(head[1]) - len(received):
        received += line.recv(missing, socket.MSG_WAITALL)
    if received.endswith(b'"degraded":true}'):
        raise Mismatch("A page was degraded, and so cheaper than the one being measured.")


def wait_until_drained(every_seconds: float = 0.005) -> None:
    deadline = time.monotonic() + DRAIN_SECONDS
    while (backlog := measure_backlog()).pending or backlog.dead:
        if backlog.dead or time.monotonic() > deadline:
            raise Mismatch(f"The outbox did not drain: {backlog}")
        time.sleep(every_seconds)


@contextmanager
def repeating(action: Callable[[], object], every_seconds: float) -> Iterator[None]:
    is_over = Event()

    def repeat() -> None:
        while not is_over.wait(every_seconds):
            action()

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(repeat)
        try:
            yield
        finally:
            is_over.set()
        running.result()
