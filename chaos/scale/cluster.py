"""Three masters with a replica each, and what an operator can do to them."""

import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.crc import REDIS_CLUSTER_HASH_SLOTS
from redis.retry import Retry

from chaos.scale.daemon import Daemon, reserve_port
from feedsite.launcher.ports import LOOPBACK
from feedsite.launcher.programs import REDIS, find_program
from feedsite.launcher.reporting import LaunchError
from feedsite.launcher.waiting import wait_until

MASTERS = 3
NODE_TIMEOUT_MILLISECONDS = 3000
SETTLE_SECONDS = 60


class ClusterNode(Daemon):
    def __init__(self, home: Path, password: str) -> None:
        self.port, self.bus_port, self.password = reserve_port(), reserve_port(), password
        options = {
            "bind": LOOPBACK,
            "port": self.port,
            "cluster-port": self.bus_port,
            "dir": home,
            "requirepass": password,
            "masterauth": password,
            "cluster-enabled": "yes",
            "cluster-node-timeout": NODE_TIMEOUT_MILLISECONDS,
            "cluster-require-full-coverage": "no",
            "cluster-allow-replica-migration": "no",
            "repl-diskless-sync-delay": 0,
        }
        flags = [part for name, value in options.items() for part in (f"--{name}", value)]
        super().__init__(home, [find_program(REDIS).path, *flags])
        self.client = Redis(
            LOOPBACK, self.port, password=password, socket_timeout=5, retry=Retry(NoBackoff(), 1)
        )

    def ask(self, *command: object) -> Any:
        return self.client.execute_command(*command)  # type: ignore[no-untyped-call]

    def answers(self) -> bool:
        with suppress(RedisError):
            return bool(self.client.ping())
        return False

    @property
    def id(self) -> bytes:
        return bytes(self.ask("CLUSTER", "MYID"))

    @property
    def is_master(self) -> bool:
        return bool(self.ask("ROLE")[0] == b"master")

    def owners(self) -> list[tuple[int, int, int]]:
        """As it sees them: the first and last slot of each range, and its master's port."""
        return sorted(
            (first, last, master[1]) for first, last, master, *_ in self.ask("CLUSTER", "SLOTS")
        )


class Cluster:
    def __init__(self, home: Path) -> None:
        password = secrets.token_hex(16)
        self.nodes = [ClusterNode(home / f"redis-{n}", password) for n in range(2 * MASTERS)]
        seeds = ",".join(f"{LOOPBACK}:{node.port}" for node in self.nodes[:MASTERS])
        self.url = f"redis+cluster://:{password}@{seeds}"

    def form(self) -> None:
        masters, replicas = self.nodes[:MASTERS], self.nodes[MASTERS:]
        for number, node in enumerate(self.nodes):
            node.ask("CLUSTER", "SET-CONFIG-EPOCH", number + 1)
        for number, master in enumerate(masters):
            first, end = (REDIS_CLUSTER_HASH_SLOTS * n // MASTERS for n in (number, number + 1))
            master.ask("CLUSTER", "ADDSLOTSRANGE", first, end - 1)
        for number, node in enumerate(self.nodes):
            for other in self.nodes[:number]:
                node.ask("CLUSTER", "MEET", LOOPBACK, other.port, other.bus_port)
        self._wait("meet", lambda: all(len(node.owners()) == MASTERS for node in self.nodes))
        for replica, master in zip(replicas, masters, strict=True):
            replica.ask("CLUSTER", "REPLICATE", master.id)
        self.settle()

    def masters(self) -> list[ClusterNode]:
        return [node for node in self.nodes if node.is_running() and node.is_master]

    def owner_of(self, slot: int) -> ClusterNode:
        ranges = self.masters()[0].owners()
        return self._at(next(port for first, last, port in ranges if first <= slot <= last))

    def replica_of(self, master: ClusterNode) -> ClusterNode:
        return self._at(int(master.ask("ROLE")[2][0][1]))

    def settle(self) -> None:
        """Waits until all agree, and each master has a replica that could take over."""

        def is_settled() -> bool:
            views = [node.ask("CLUSTER", "NODES") for node in self.nodes]
            replicas = [role for node in self.nodes if (role := node.ask("ROLE"))[0] != b"master"]
            return (
                all(b"fail" not in view and view.count(b"slave") == MASTERS for view in views)
                and all(b"cluster_state:ok" in node.ask("CLUSTER", "INFO") for node in self.nodes)
                and all(node.owners() == self.nodes[0].owners() for node in self.nodes)
                and [role[3] for role in replicas] == [b"connected"] * MASTERS
            )

        self._wait("settle", is_settled)

    def await_promotion(self, replica: ClusterNode) -> None:
        self._wait("fail over", lambda: replica.is_master)

    @contextmanager
    def moving(self, slot: int, target: ClusterNode) -> Iterator[Callable[[Sequence[bytes]], None]]:
        """In the steps of `redis-cli --cluster reshard`. Yields a way to move some keys early."""
        source = self.owner_of(slot)

        def move(keys: Sequence[bytes]) -> None:
            source.ask(
                "MIGRATE",
                LOOPBACK,
                target.port,
                "",
                0,
                5000,
                "AUTH",
                target.password,
                "KEYS",
                *keys,
            )

        target.ask("CLUSTER", "SETSLOT", slot, "IMPORTING", source.id)
        source.ask("CLUSTER", "SETSLOT", slot, "MIGRATING", target.id)
        try:
            yield move
        finally:
            while keys := source.ask("CLUSTER", "GETKEYSINSLOT", slot, 2):
                move(keys)
            for node in dict.fromkeys([target, source, *self.masters()]):
                node.ask("CLUSTER", "SETSLOT", slot, "NODE", target.id)

    def _at(self, port: int) -> ClusterNode:
        return next(node for node in self.nodes if node.port == port)

    def _wait(self, what: str, condition: Callable[[], bool]) -> None:
        def holds() -> bool:
            with suppress(RedisError):
                return condition()
            return False

        if not wait_until(holds, SETTLE_SECONDS):
            raise LaunchError(f"The cluster did not {what} in {SETTLE_SECONDS} seconds.")
