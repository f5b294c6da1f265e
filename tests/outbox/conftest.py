from unittest import mock

import pytest
from django.db import transaction

from outbox import events
from outbox.events import FANOUT, Message, emit, subscribe


@pytest.fixture
def handler(site):
    """Handles events of the kind "test"."""
    handler = mock.Mock(return_value=())
    subscribe("tests", "test", handler, FANOUT)
    yield handler
    del events._subscriptions["test"]


@pytest.fixture
def happen(handler):
    def happen(*subjects):
        with transaction.atomic():
            emit(*(Message("test", subject) for subject in subjects))

    return happen
