import pytest
from django.db import connection
from django.test.utils import setup_databases, teardown_databases

from feedsite.database import execute
from tests.support.people import Service, join
from tests.support.state import flush_redis, reset_everything


@pytest.fixture(scope="session")
def test_database(django_test_environment, django_db_blocker, django_db_modify_db_settings, stack):
    # pytest-django's own fixtures would wrap each test in a transaction or a slow flush.
    with django_db_blocker.unblock():
        created = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
    yield
    flush_redis()
    if stack.postgres in stack.servers:
        return  # It is thrown away whole.
    with django_db_blocker.unblock():
        # Threads that the tests started may still hold connections.
        execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename = user"
        )
        teardown_databases(created, verbosity=0)


@pytest.fixture
def site(test_database, django_db_blocker):
    """An empty site whose transactions really commit."""
    with django_db_blocker.unblock():
        reset_everything()
        yield
        assert not connection.in_atomic_block


@pytest.fixture
def service(site):
    return Service()


@pytest.fixture
def reader(site):
    return join("reader")


@pytest.fixture
def author(site):
    return join("author")


@pytest.fixture
def other(site):
    return join("other")
