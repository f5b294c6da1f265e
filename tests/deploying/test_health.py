"""The Compose file's checks of workers and beat."""

import os
import time
from contextlib import ExitStack

from feedsite.launcher.stack import running_stack
from feedsite.launcher.waiting import wait_until
from feedsite.pulse import EVERY_SECONDS
from outbox import heartbeats
from tests.deploying.support import is_healthy, service, site_environment


def test_they_fail_without_the_broker_and_pass_when_it_is_back(stack, site, tmp_path):
    with ExitStack() as cleanup:
        database = {"DATABASE_URL": stack.environment["DATABASE_URL"]}
        own = cleanup.enter_context(
            running_stack(tmp_path / "data", explicit=database, throw_away=True)
        )
        common = site_environment(stack) | {"REDIS_URL": own.environment["REDIS_URL"]}
        environments = {
            name: common | {"FEED_PULSE_FILE": str(tmp_path / name)} for name in ("bulk", "beat")
        }

        def healths():
            return {is_healthy(name, environment) for name, environment in environments.items()}

        def half_a_minute_passes():
            for name in environments:
                os.utime(tmp_path / name, (time.time() - 30,) * 2)

        def both_stay_unhealthy():
            half_a_minute_passes()
            time.sleep(EVERY_SECONDS + 0.5)
            return healths() == {False}

        assert healths() == {False}
        for name, environment in environments.items():
            cleanup.enter_context(service(name, environment))
        assert wait_until(lambda: healths() == {True}, 60)

        own.redis.stop()
        # An idle beat finds out when it next has a heartbeat to publish.
        assert wait_until(both_stay_unhealthy, 3 * heartbeats.EVERY_SECONDS)

        own.redis.start()
        assert wait_until(lambda: healths() == {True}, 30)
        half_a_minute_passes()
        assert wait_until(lambda: healths() == {True}, 5 * EVERY_SECONDS)
