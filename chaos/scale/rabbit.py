"""RabbitMQ, from conda-forge."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from amqp import AMQPError
from kombu import Connection

from chaos.scale.daemon import Daemon, reserve_port
from feedsite.launcher.ports import LOOPBACK
from feedsite.launcher.programs import Software, find_program

RABBITMQ = Software("RabbitMQ", "rabbitmq-server", 4, 3, ("rabbitmq-server",), "CELERY_BROKER_URL")


class Rabbit(Daemon):
    def __init__(self, home: Path) -> None:
        program, port, password = find_program(RABBITMQ).path, reserve_port(), secrets.token_hex(16)
        self.url = f"amqp://feedsite:{password}@{LOOPBACK}:{port}//"
        environment = {
            "PATH": os.pathsep.join([str(program.parent), *os.get_exec_path()]),
            "HOME": str(home),
            "ERL_EPMD_PORT": str(reserve_port()),
            "ERL_EPMD_ADDRESS": LOOPBACK,
            "RABBITMQ_NODENAME": "rabbit@localhost",
            "RABBITMQ_DIST_PORT": str(reserve_port()),
            "RABBITMQ_CONFIG_FILE": str(home / "rabbitmq.conf"),
            "RABBITMQ_ENABLED_PLUGINS_FILE": str(home / "plugins"),
            "RABBITMQ_MNESIA_BASE": str(home / "data"),
            "RABBITMQ_LOG_BASE": str(home),
            "RABBITMQ_LOGS": "-",
        }
        super().__init__(home, [program], environment)
        # Erlang's name server. Left to start its own, RabbitMQ would leave it running.
        self.names = Daemon(home / "epmd", ["epmd"], environment)
        (home / "rabbitmq.conf").write_text(
            f"listeners.tcp.default = {LOOPBACK}:{port}\n"
            f"distribution.listener.interface = {LOOPBACK}\n"
            f"default_user = feedsite\ndefault_pass = {password}\n"
        )

    def answers(self) -> bool:
        with suppress(OSError, AMQPError), Connection(self.url, connect_timeout=2) as broker:
            broker.ensure_connection(max_retries=0, reraise_as_library_errors=False)
            return True
        return False

    def purge(self, queue: str) -> int:
        with Connection(self.url) as broker:
            return int(broker.default_channel.queue_purge(queue))  # type: ignore[attr-defined]
