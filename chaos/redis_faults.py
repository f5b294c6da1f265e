"""The faults of a single Redis, and of another as the broker."""

from collections.abc import Callable
from dataclasses import dataclass

from redis import Redis

from chaos.faults import Faults
from feedsite.launcher.stack import Stack


@dataclass
class RedisFaults(Faults):
    broker: Stack

    def by_name(self) -> dict[str, Callable[[], None]]:
        return super().by_name() | {
            "stop-redis": lambda: self._stop(self.stack.redis, "redis"),
            "freeze-redis": lambda: self._freeze(self.stack.redis, "redis"),
            "flush-redis": lambda: self._flush(self.stack),
            "fill-redis": self.fill_redis,
            "roll-back-redis": self.roll_redis_back,
            "wipe-broker": self.wipe_broker,
            "freeze-broker": lambda: self._freeze(self.broker.redis, "broker"),
        }

    def fill_redis(self) -> None:
        with self._outage("redis"), _client(self.stack) as redis:
            before = redis.config_get("maxmemory*")
            policy = self.chance.choice(["noeviction", "volatile-lru"])
            limit = int(redis.info("memory")["used_memory"] * self.chance.uniform(0.7, 1))
            redis.config_set("maxmemory-policy", policy, "maxmemory", limit)
            self._linger()
            redis.config_set("maxmemory", before["maxmemory"], "maxmemory-policy", "volatile-lru")

    def roll_redis_back(self) -> None:
        with _client(self.stack) as redis:
            redis.save()
        self._linger()
        with self._outage("redis"):
            self._crash(self.stack.redis)

    def wipe_broker(self) -> None:
        if self.chance.random() < 0.5:
            self._flush(self.broker)
        else:
            self.broker.redis.snapshot.unlink(missing_ok=True)
            self._crash(self.broker.redis)

    def _flush(self, stack: Stack) -> None:
        with _client(stack) as redis:
            redis.flushall()


def _client(stack: Stack) -> Redis:
    return Redis.from_url(stack.environment["REDIS_URL"], socket_timeout=10)
