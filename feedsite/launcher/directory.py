"""A data directory: its secrets, and the addresses that its servers have when they run."""

import hmac
import json
import os
import re
import secrets
from pathlib import Path

import platformdirs

from feedsite.launcher.locks import lock
from feedsite.launcher.reporting import LaunchError

DATABASE_NAME = DATABASE_USER = "feedsite"
POSTGRES_PORT = 5432  # Only names the socket file: nothing listens on TCP.
SECRET_NAMES = ("secret_key", "postgres_password", "redis_password")
# A socket's whole path must fit in 104 bytes, and passes through three URL parsers.
FIT_FOR_SOCKETS = re.compile(r"[\w/.-]{1,80}", re.ASCII)


def chosen_directory(default_name: str = "data") -> Path:
    named = os.environ.get("FEED_DATA_DIR")
    return Path(named) if named else platformdirs.user_data_path("feedsite") / default_name


class DataDirectory:
    """Opening one creates it and its secrets if need be, and starts nothing."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            stored = _read_or_make_secrets(self.path / "secrets.json")
            self.secret_key, self.postgres_password, self.redis_password = (
                stored[name] for name in SECRET_NAMES
            )
        except OSError as error:
            raise LaunchError(
                f"Cannot use {self.path} as the data directory: {error.strerror}. "
                "Name another with FEED_DATA_DIR."
            ) from error
        except (ValueError, KeyError, TypeError) as error:
            raise LaunchError(
                f"{self.path / 'secrets.json'} is damaged or is not Feedsite's. "
                "Restore it, or name another directory with FEED_DATA_DIR."
            ) from error
        self.sockets = self._socket_parent() / "sockets"
        self.redis_socket = self.sockets / "redis.sock"

    @property
    def database_url(self) -> str:
        login = f"{DATABASE_USER}:{self.postgres_password}"
        return f"postgresql://{login}@/{DATABASE_NAME}?host={self.sockets}&port={POSTGRES_PORT}"

    @property
    def redis_url(self) -> str:
        return f"unix://:{self.redis_password}@{self.redis_socket}"

    def make_socket_parent(self) -> None:
        parent = self.sockets.parent
        parent.mkdir(mode=0o700, exist_ok=True)
        if parent != self.path and parent.lstat().st_uid != os.geteuid():
            raise LaunchError(f"{parent} belongs to another user. Have it removed.")

    def _socket_parent(self) -> Path:
        if FIT_FOR_SOCKETS.fullmatch(str(self.path)):
            return self.path
        # Keyed, so that every process of ours finds the name and nobody else can guess it.
        name = hmac.new(self.secret_key.encode(), bytes(self.path), "sha256").hexdigest()[:20]
        return Path("/tmp") / f"feedsite-{name}"


def _read_or_make_secrets(file: Path) -> dict[str, str]:
    if not file.exists():
        with lock(file.with_suffix(".lock")):
            if not file.exists():
                _write_secrets(file)
    if (owner := file.stat().st_uid) != os.geteuid():
        raise LaunchError(f"{file.parent} belongs to uid {owner}. Run the command as that user.")
    stored: dict[str, str] = json.loads(file.read_text())
    return stored


def _write_secrets(file: Path) -> None:
    draft = file.with_suffix(".new")
    draft.touch(mode=0o600)
    with draft.open("w") as stream:
        json.dump({name: secrets.token_hex(32) for name in SECRET_NAMES}, stream, indent=2)
        stream.flush()
        os.fsync(stream.fileno())
    draft.rename(file)
