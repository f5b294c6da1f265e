"""Runs a team's own scorer for one web process, and dies if a call overruns its budget.

The arguments are the descriptor of its connection, and the scorer's dotted path.
"""

import logging
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

import django
import numpy as np
from django.utils.module_loading import import_string

from feedsite.database import forget_dropped_connection
from ranking.scoring import Scorer

START_SECONDS = 20

logger = logging.getLogger("ranking")


def serve(connection: Connection, path: str) -> None:
    # No handler is set, so the alarm ends the process even while C code holds the GIL.
    signal.alarm(START_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # It ends with its connection.
    django.setup()
    scorer: Scorer = import_string(path)
    parts = None
    while True:
        signal.alarm(0)
        connection.send(parts)
        seconds, items, weights = connection.recv()
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            forget_dropped_connection()
            parts = {name: np.array(part, float) for name, part in scorer(items, weights).items()}
        except BaseException:
            signal.alarm(0)
            logger.exception("%s failed", path)
            parts = None


if __name__ == "__main__":
    with suppress(EOFError, ConnectionError):
        serve(Connection(int(sys.argv[1])), sys.argv[2])
