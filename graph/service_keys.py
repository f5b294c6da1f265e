"""Service keys: the credentials of a team's own backend."""

from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Least, Now

from feedsite.database import execute
from feedsite.errors import Invalid, NotFound
from feedsite.text import check_text
from graph.models import ServiceKey
from graph.seals import void_passes
from graph.tokens import MAX_NAME_LENGTH, Scope, digest_of, new_secret, revoke

# How long a key that was rotated goes on working, for the new one to be deployed.
ROTATION_GRACE = timedelta(hours=24)


def create_service_key(name: str, *, read_only: bool = False) -> str:
    if not check_text(name, "name", MAX_NAME_LENGTH).strip():
        raise Invalid("A service key needs a name.", field="name")
    secret, scopes = new_secret("fsk"), [Scope.READ] if read_only else list(Scope)
    ServiceKey.objects.create(digest=digest_of(secret), name=name, scopes=[s.value for s in scopes])
    return secret


def service_keys() -> QuerySet[ServiceKey]:
    return ServiceKey.objects.filter(account=None).exclude(expires_at__lte=Now())


def keys_named(name: str) -> QuerySet[ServiceKey]:
    keys = service_keys().filter(name=check_text(name, "name", MAX_NAME_LENGTH))
    if not keys.exists():
        raise NotFound(f"No service key is named {name!r}.")
    return keys


@transaction.atomic
def rotate_service_keys(keys: QuerySet[ServiceKey]) -> str:
    """Returns the one key that takes their place, with the name and powers of the newest."""
    newest = keys.latest("id")
    keys.update(expires_at=Least("expires_at", Now() + ROTATION_GRACE))
    void_passes(0)
    return create_service_key(newest.name, read_only=newest.is_read_only)


def revoke_service_keys(name: str) -> int:
    return revoke(keys_named(name))


def note_use(token_id: int) -> None:
    """The gate asks for this about once a minute. It never waits for another request's lock."""
    execute(
        "UPDATE graph_token SET last_used_at = now()"
        " WHERE id = (SELECT id FROM graph_token WHERE id = %(id)s FOR NO KEY UPDATE SKIP LOCKED)",
        {"id": token_id},
    )
