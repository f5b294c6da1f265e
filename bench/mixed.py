"""An open-loop mix of reads and writes, sent faster and faster until an objective breaks."""

import asyncio
import random
import time
from collections.abc import Iterator, Sequence
from statistics import quantiles
from urllib.parse import urlsplit

from bench.client import Client, User, wait_until_drained
from bench.reads import FEED
from bench.report import Mismatch, figure, heading
from feedsite.database import id_array, query
from outbox.tallies import SAVE_EVERY_SECONDS, saved_tallies
from timelines.metrics import DELIVERY_SECONDS

MIX = {"read": 100, "post": 1, "like": 5, "follow": 1}
FIRST_RATE, STEP, CONNECTIONS = 400, 1.2, 256
READ_P99, ACKNOWLEDGEMENT_P99, VISIBLE_SHARE = 0.2, 0.35, 0.99

# Accounts that any of the readers may follow.
_STRANGERS = (
    "SELECT id FROM graph_account WHERE post_count > 0 EXCEPT SELECT unnest(%(readers)s::bigint[])"
    " EXCEPT SELECT target_id FROM graph_block WHERE owner_id = ANY(%(readers)s::bigint[])"
    " EXCEPT SELECT owner_id FROM graph_block WHERE target_id = ANY(%(readers)s::bigint[])"
)

Line = tuple[asyncio.StreamReader, asyncio.StreamWriter]
# Its kind, then the request.
Call = tuple[str, bytes]


def measure_mixed(url: str, readers: Sequence[User], seconds: float, chance: random.Random) -> None:
    heading("An open-loop mix: " + ", ".join(f"{count} {kind}" for kind, count in MIX.items()))
    calls, rate, held = _calls(url, readers, chance), float(FIRST_RATE), 0.0
    while True:
        delivered, late = _deliveries()
        times = asyncio.run(_send(url, calls, rate, seconds, chance))
        wait_until_drained()
        delivered_after, late_after = _deliveries()
        visible = 1 - (late_after - late) / max(delivered_after - delivered, 1)
        reads, writes = (
            quantiles([took for kind, took in times if (kind == "read") == is_read], n=100)[-1]
            for is_read in (True, False)
        )
        figure(
            f"{rate:,.0f} a second",
            f"read p99 {reads * 1000:.0f} ms, write p99 {writes * 1000:.0f} ms,"
            f" {visible:.1%} delivered in 5 s",
        )
        if reads > READ_P99 or writes > ACKNOWLEDGEMENT_P99 or visible < VISIBLE_SHARE:
            break
        held, rate = rate, rate * STEP
    figure("the highest rate that met every objective", f"{held:,.0f}")


def _calls(url: str, readers: Sequence[User], chance: random.Random) -> Iterator[Call]:
    client = Client(url)
    pages = {reader: client.call(reader, "GET", FEED)["posts"] for reader in readers}
    rows = query(_STRANGERS, {"readers": id_array(reader.id for reader in readers)})
    return _draw(url, pages, [id_ for (id_,) in rows], chance)


def _draw(
    url: str, pages: dict[User, list[dict[str, str]]], strangers: list[int], chance: random.Random
) -> Iterator[Call]:
    readers, host = [reader for reader, page in pages.items() if page], urlsplit(url).netloc
    while True:
        (kind,), reader = chance.choices(list(MIX), list(MIX.values())), chance.choice(readers)
        start = {
            "read": f"GET {FEED}",
            "post": "POST /v1/posts",
            "like": f"PUT /v1/posts/{chance.choice(pages[reader])['post_id']}/like",
            "follow": f"PUT /v1/users/u_{chance.choice(strangers)}/follow",
        }[kind]
        body = '{"content": "under load"}' if kind == "post" else ""
        head = f"Host: {host}\r\nAuthorization: Bearer {reader.token}\r\n"
        head += f"Content-Length: {len(body)}"
        yield kind, f"{start} HTTP/1.1\r\n{head}\r\n\r\n{body}".encode()


async def _send(
    url: str, calls: Iterator[Call], rate: float, seconds: float, chance: random.Random
) -> list[tuple[str, float]]:
    """Each call is timed from when it was due, so a wait for a connection counts."""
    address, idle = urlsplit(url), asyncio.LifoQueue[Line]()
    for _ in range(CONNECTIONS):
        idle.put_nowait(await asyncio.open_connection(address.hostname, address.port))

    async def ask(due: float, kind: str, request: bytes) -> tuple[str, float]:
        reader, writer = await idle.get()
        writer.write(request)
        head = await reader.readuntil(b"\r\n\r\n")
        body = await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
        if not head.startswith(b"HTTP/1.1 20") or body.endswith(b'"degraded":true}'):
            raise Mismatch(f"A {kind} was answered {head[:12]!r}: {body[:200]!r}")
        idle.put_nowait((reader, writer))
        return kind, time.perf_counter() - due

    asked, due = [], time.perf_counter()
    for _ in range(round(rate * seconds)):
        due += chance.expovariate(rate)
        await asyncio.sleep(due - time.perf_counter())
        asked.append(asyncio.create_task(ask(due, *next(calls))))
    times = await asyncio.gather(*asked)
    while not idle.empty():
        idle.get_nowait()[1].close()
    return times


def _deliveries() -> tuple[float, float]:
    """How many posts the workers have delivered, and how many of those took over 5 seconds."""
    time.sleep(SAVE_EVERY_SECONDS + 0.2)
    saved = saved_tallies()[DELIVERY_SECONDS.name]
    counts = [(float(labels[-1]), count) for labels, count in saved.items() if labels[-1] != "sum"]
    return sum(count for _, count in counts), sum(count for bound, count in counts if bound > 5)
