"""Starts them all, and stops them all."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from chaos.scale.cluster import Cluster
from chaos.scale.databases import Pooler, replica_of
from chaos.scale.rabbit import Rabbit
from feedsite.launcher.stack import Stack, temporary_stack

# Under root, PgBouncer and the replica run as another user, who must be able to pass through.
PASSABLE = 0o711


@dataclass(frozen=True)
class ScaledServers:
    primary: Stack
    pooler: Pooler
    replica: Stack
    cluster: Cluster
    rabbit: Rabbit

    @property
    def environment(self) -> dict[str, str]:
        return self.primary.environment | {
            "DATABASE_URL": self.pooler.url,
            "DATABASE_REPLICA_URL": self.replica.directory.database_url,
            "REDIS_URL": self.cluster.url,
            "CELERY_BROKER_URL": self.rabbit.url,
        }


@contextmanager
def scaled_servers() -> Iterator[ScaledServers]:
    with ExitStack() as cleanup:
        home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="feedsite-scale-")))
        primary = cleanup.enter_context(temporary_stack(explicit={"REDIS_URL": "none"}))
        home.chmod(PASSABLE)
        primary.directory.sockets.parent.chmod(PASSABLE)
        pooler, cluster, rabbit = (
            Pooler(home / "pgbouncer", primary),
            Cluster(home),
            Rabbit(home / "rabbitmq"),
        )
        daemons = [rabbit.names, *cluster.nodes, pooler, rabbit]
        for daemon in daemons:
            cleanup.callback(daemon.kill)
            daemon.start()
        replica = cleanup.enter_context(replica_of(primary, home / "replica"))
        for daemon in daemons:
            daemon.await_answer()
        cluster.form()
        yield ScaledServers(primary, pooler, replica, cluster, rabbit)
