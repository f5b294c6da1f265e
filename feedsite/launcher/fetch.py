"""Installs one conda-forge package: `python -m feedsite.launcher.fetch SPEC PREFIX MARKER`.

It is a process of its own so that rattler's threads never live in one that later forks.
"""

import asyncio
import os
import shutil
import sys
from pathlib import Path

from rattler import Client, Gateway, VirtualPackage, install, solve

from feedsite.launcher.locks import lock

REQUEST_TIMEOUT_SECONDS = 300


async def download(spec: str, prefix: Path) -> None:
    downloads = prefix.parent / "downloads"
    client = Client(timeout=REQUEST_TIMEOUT_SECONDS)
    records = await solve(
        [os.environ.get("FEED_CONDA_MIRROR") or "conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=downloads / "index", client=client, show_progress=True),
        virtual_packages=VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(f"  {len(records)} packages, {megabytes:.0f} MB", file=sys.stderr)
    await install(records, prefix, cache_dir=downloads / "packages", client=client)


def fetch(spec: str, prefix: Path, marker: Path) -> None:
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with lock(prefix.parent / "fetch.lock"):
        if marker.exists():
            return
        # A prefix cannot be moved into place, so one without its marker is an interrupted fetch.
        shutil.rmtree(prefix, ignore_errors=True)
        asyncio.run(download(spec, prefix))
        marker.touch()


if __name__ == "__main__":
    try:
        fetch(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # Rattler's errors share no base class.
        sys.exit(f"  The download failed: {' '.join(str(error).split())}")
