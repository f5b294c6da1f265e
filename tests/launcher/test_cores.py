import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from feedsite.launcher.cores import choose_core, on_one_core


def test_a_worker_leaves_its_core_only_for_a_much_quieter_one():
    assert choose_core(0, {0: 40, 1: 20}) == 0
    assert choose_core(0, {0: 95, 1: 90, 2: 5}) == 2
    assert choose_core(7, {3: 100}) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems cannot pin a thread.")
def test_only_the_threads_that_serve_requests_are_pinned():
    allowed = os.sched_getaffinity(0)
    application = on_one_core(lambda environ, start_response: os.sched_getaffinity(0))
    with ThreadPoolExecutor(1) as pool:
        (core,) = pool.submit(application, {}, None).result()
    assert core in allowed == os.sched_getaffinity(0)
