"""Finds a server's executable: conda-forge's, fetched once, or else an installed one."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from feedsite.launcher.reporting import LaunchError, notify

VERSION = re.compile(r"(?:\(PostgreSQL\) |v=)(\d+)")


@dataclass(frozen=True)
class Software:
    title: str
    package: str
    fetched_major: int
    oldest_major: int
    executables: tuple[str, ...]
    url_setting: str


@dataclass(frozen=True)
class Program:
    path: Path
    major: int


POSTGRES = Software("PostgreSQL", "postgresql", 18, 15, ("postgres",), "DATABASE_URL")
REDIS = Software("Redis", "valkey-server", 9, 7, ("valkey-server", "redis-server"), "REDIS_URL")


def cache_directory() -> Path:
    if named := os.environ.get("FEED_CACHE_DIR"):
        return Path(named).expanduser().resolve()
    # Under root the servers run as another user, who cannot read root's home.
    if os.geteuid() == 0:
        return platformdirs.site_cache_path("feedsite")
    return platformdirs.user_cache_path("feedsite")


def find_program(software: Software) -> Program:
    """The best program for a new data directory."""
    if fetched := _fetch(software, software.fetched_major):
        return fetched
    if installed := _installed(software):
        notify(f"Using the installed {installed[0].path} (version {installed[0].major}).")
        return installed[0]
    raise LaunchError(
        f"{software.title} was not fetched, and version {software.oldest_major} or later is not "
        f"installed. Connect to the network, install it, or set {software.url_setting}."
    )


def find_local_program(software: Software, major: int) -> Program | None:
    """A program of exactly this version that needs no download."""
    if _may_fetch() and _marker(software, major).exists():
        return _fetch(software, major)
    return next((program for program in _installed(software) if program.major == major), None)


def find_exact_program(software: Software, major: int) -> Program | None:
    return find_local_program(software, major) or _fetch(software, major)


def _may_fetch() -> bool:
    source = os.environ.get("FEED_SERVERS") or "auto"
    if source not in ("auto", "installed"):
        raise LaunchError(f"FEED_SERVERS must be auto or installed, not {source!r}.")
    return source == "auto"


def _marker(software: Software, major: int) -> Path:
    return cache_directory() / f"{software.package}-{major}" / "complete"


def _fetch(software: Software, major: int) -> Program | None:
    if not _may_fetch():
        return None
    marker = _marker(software, major)
    prefix = marker.parent
    if not marker.exists():
        notify(f"Fetching {software.package} {major} from conda-forge into {prefix} (once).")
        arguments = [f"{software.package} {major}.*", str(prefix), str(marker)]
        subprocess.run(
            [sys.executable, "-P", "-m", "feedsite.launcher.fetch", *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            umask=0o022,
            check=False,
        )
    return Program(prefix / "bin" / software.executables[0], major) if marker.exists() else None


def _installed(software: Software) -> list[Program]:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*map(Path, os.get_exec_path()), *debian]
    paths = (folder / name for folder in folders for name in software.executables)
    # Not resolved: Debian's redis-server is a link to a program that acts on its name.
    programs = (
        Program(path.absolute(), _major(path)) for path in paths if os.access(path, os.X_OK)
    )
    return [program for program in programs if program.major >= software.oldest_major]


def _major(executable: Path) -> int:
    try:
        run = subprocess.run([executable, "--version"], capture_output=True, text=True, check=False)
    except OSError:
        return 0
    found = VERSION.search(run.stdout)
    return int(found[1]) if found else 0
