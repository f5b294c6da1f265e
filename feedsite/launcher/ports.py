"""Checks that the web server can have its port."""

import errno
import socket

from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.waiting import wait_until

LOOPBACK = "127.0.0.1"
RELEASE_SECONDS = 1  # A server that was killed just now may still hold it.


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


def claimable_address(host: str, port: int) -> str:
    """The IP address to bind. granian itself would silently share a port with another granian."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda entry: entry[0])  # IPv4 first.
        ip = str(address[0])
        if not wait_until(lambda: _is_free(ip, port, family), RELEASE_SECONDS):
            raise LaunchError(
                f"Port {port} on {host} is in use. Stop what uses it, or name another with --port."
            )
    except (OSError, UnicodeError) as error:
        raise LaunchError(f"Cannot listen on {host!r}, port {port}: {error}.") from error
    return ip


def _is_free(ip: str, port: int, family: socket.AddressFamily) -> bool:
    try:
        socket.create_server((ip, port), family=family).close()
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        return False
    return True
