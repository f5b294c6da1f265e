"""A circuit breaker: once a server has failed, no caller waits for it until it answers again."""

import logging
import os
import threading
import time
from collections.abc import Callable

PROBE_EVERY_SECONDS = 0.2

logger = logging.getLogger(__name__)


class Breaker:
    def __init__(self, server: str) -> None:
        self._server = server
        self.reset()
        os.register_at_fork(after_in_child=self.reset)

    def reset(self) -> None:
        self._prober: threading.Thread | None = None

    @property
    def is_open(self) -> bool:
        return self._prober is not None

    def trip(self, cause: Exception, answers: Callable[[], bool]) -> None:
        if not self.is_open:
            logger.warning("%s is unavailable: %s", self._server, cause)
            self._prober = prober = threading.Thread(
                target=self._probe, args=[answers], name="breaker", daemon=True
            )
            prober.start()

    def _probe(self, answers: Callable[[], bool]) -> None:
        while self._prober is threading.current_thread():
            if answers():
                logger.warning("%s is back", self._server)
                self.reset()
            time.sleep(PROBE_EVERY_SECONDS)
