"""Makes one call after another through each interface, times it, and checks its answer."""

import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

import msgspec
from django.conf import settings

from bench.client import Client
from bench.dataset import COMMAND
from bench.report import Mismatch


class Visitor:
    def __init__(self, client: Client) -> None:
        self._client = client
        # Seconds, by interface and feature.
        self.times: defaultdict[tuple[str, str], list[float]] = defaultdict(list)
        paths = msgspec.json.decode(client.fetch("GET", "/openapi.json", {}))["paths"]
        self._operations = {
            operation["operationId"]: (method.upper(), path)
            for path, methods in paths.items()
            for method, operation in methods.items()
        }

    def api(
        self, token: str, name: str, body: object = None, has: str = "", **parameters: object
    ) -> Any:
        """The name is an operation's id and, after a space, what sets this call apart."""
        method, path = self._operations[name.partition(" ")[0]]
        asked = {key: value for key, value in parameters.items() if f"{{{key}}}" not in path}
        address = f"{path.format(**parameters)}?{urlencode(asked)}"
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        data = None if body is None else msgspec.json.encode(body)
        answer = self._timed(
            "API", name, has, lambda: self._client.fetch(method, address, headers, data)
        )
        # An export is an object a line.
        return msgspec.json.decode(answer.partition(b"\n")[0]) if answer[:1] == b"{" else answer

    def page(
        self, cookies: str, name: str, path: str, has: str, form: Mapping[str, str] | None = None
    ) -> bytes:
        """A form is sent as the pages' script sends it."""
        headers, method = {"Cookie": cookies}, "GET" if form is None else "POST"
        if form is not None:
            headers |= {
                "X-CSRFToken": cookies.partition(f"{settings.CSRF_COOKIE_NAME}=")[2],
                "Content-Type": "application/x-www-form-urlencoded",
                "HX-Request": "true",
            }
        data = None if form is None else urlencode(form).encode()
        interface = "admin" if path.startswith("/admin/") else "HTML"
        return self._timed(
            interface, name, has, lambda: self._client.fetch(method, path, headers, data)
        )

    def command(self, name: str, *arguments: str, has: str = "") -> None:
        def run() -> bytes:
            line = [*COMMAND, name, *arguments]
            done = subprocess.run(
                line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
            )
            if done.returncode:
                raise Mismatch(f"{name} failed: {done.stdout[-300:]!r}")
            return done.stdout

        self._timed("commands", name, has, run)

    def check_that_no_operation_is_untimed(self) -> None:
        timed = {name.partition(" ")[0] for interface, name in self.times if interface == "API"}
        if untimed := self._operations.keys() - timed:
            raise Mismatch(f"The tour leaves out {', '.join(sorted(untimed))}.")

    def _timed(self, interface: str, name: str, has: str, call: Callable[[], bytes]) -> bytes:
        began = time.perf_counter()
        answer = call()
        self.times[interface, name].append(time.perf_counter() - began)
        if has.encode() not in answer:
            raise Mismatch(f"The answer to {name} lacks {has!r}: {answer[:300]!r}")
        return answer
