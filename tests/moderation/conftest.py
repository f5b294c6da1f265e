import re

import pytest
from django.contrib.auth.models import Group
from django.test import Client

from tests.support.factories import AccountFactory


class Staff(Client):
    def __init__(self, handle, **fields):
        super().__init__()
        self.account = AccountFactory(handle=handle, is_staff=True, **fields)
        self.account.groups.add(Group.objects.get(name="Moderators"))
        self.force_login(self.account)

    def decide(self, decision, subject, *ids, reason="spam", days=7, **fields):
        """Returns what the moderator is told."""
        path = f"/admin/posts/decision/decide/{subject}/?ids={','.join(map(str, ids))}"
        form = {"decision": decision, "reason": reason, "days": days, "recent": 1, **fields}
        response = self.post(path, form, follow=True)
        assert response.redirect_chain, response.text
        return " ".join(
            re.findall(r'<li class="(?:success|warning|info)">(.*?)</li>', response.text)
        )


@pytest.fixture
def moderator(site):
    return Staff("moderator")


@pytest.fixture
def superuser(site):
    return Staff("superuser", is_superuser=True)
