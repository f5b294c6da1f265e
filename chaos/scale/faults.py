"""The faults that only a site of many servers has."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from redis.crc import key_slot

from chaos.faults import Faults, frozen
from chaos.scale.databases import delayed
from chaos.scale.servers import ScaledServers
from feedsite.keys import SHARDS
from outbox.events import QUEUES

SHARDS_MOVED = 40


@dataclass
class ScaleFaults(Faults):
    servers: ScaledServers
    # A process asks PgBouncer, which itself looks for its server only once a second.
    postgres_recovery_seconds = 3.5

    def by_name(self) -> dict[str, Callable[[], None]]:
        servers = self.servers
        return super().by_name() | {
            "kill-master": self.kill_master,
            "freeze-master": self.freeze_master,
            "switch-master": self.switch_master,
            "lose-shard": self.lose_shard,
            "reshard": self.reshard,
            "kill-rabbitmq": servers.rabbit.restart,
            "freeze-rabbitmq": lambda: self._freeze(servers.rabbit, "broker"),
            "purge-rabbitmq": self.purge_rabbitmq,
            "kill-pgbouncer": self.kill_pgbouncer,
            "delay-replica": self.delay_replica,
            "stop-replica": lambda: self._stop(servers.replica.postgres, "replica"),
            "freeze-replica": lambda: self._freeze(servers.replica.postgres, "replica"),
        }

    def kill_master(self) -> None:
        cluster = self.servers.cluster
        replica = cluster.replica_of(master := self.chance.choice(cluster.masters()))
        with self._outage("redis"):
            master.kill()
            cluster.await_promotion(replica)
            master.restart()
            cluster.settle()

    def freeze_master(self) -> None:
        """It wakes after it was replaced, and at first believes that it is still the master."""
        cluster = self.servers.cluster
        replica = cluster.replica_of(master := self.chance.choice(cluster.masters()))
        with self._outage("redis"):
            with frozen(master):
                cluster.await_promotion(replica)
                self._linger()
            cluster.settle()

    def switch_master(self) -> None:
        cluster = self.servers.cluster
        replica = cluster.replica_of(self.chance.choice(cluster.masters()))
        with self._outage("redis"):
            replica.ask("CLUSTER", "FAILOVER")
            cluster.await_promotion(replica)
            cluster.settle()

    def lose_shard(self) -> None:
        """A master and its replica die together, and come back with an old snapshot."""
        cluster = self.servers.cluster
        replica = cluster.replica_of(master := self.chance.choice(cluster.masters()))
        master.ask("SAVE")
        self._linger()
        with self._outage("redis"):
            replica.kill()
            master.kill()
            time.sleep(self.chance.uniform(2, 4))
            master.restart()
            replica.restart()
            cluster.settle()

    def reshard(self) -> None:
        cluster = self.servers.cluster
        target = self.chance.choice(cluster.masters())
        with self._outage("redis"):
            for shard in self.chance.sample(range(SHARDS), SHARDS_MOVED):
                if cluster.owner_of(slot := key_slot(b"%d" % shard)) is not target:
                    with cluster.moving(slot, target):
                        time.sleep(0.05)
                    self.ledger.counts["slots moved"] += 1
            cluster.settle()

    def purge_rabbitmq(self) -> None:
        worker = self.services.children["worker"]
        worker.kill()
        self._linger()
        self.ledger.counts["tasks purged"] += sum(self.servers.rabbit.purge(q.name) for q in QUEUES)
        worker.start()

    def kill_pgbouncer(self) -> None:
        with self._outage("postgres"):
            self.servers.pooler.restart()

    def delay_replica(self) -> None:
        with delayed(self.servers.replica, seconds=2):
            self.post_to_crowd()
            time.sleep(3)
