"""Words and phrases that a reader keeps out of their feed."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from feedsite.errors import Invalid, NotFound
from feedsite.text import check_text
from graph.accounts import lock_living
from graph.context import renew_contexts
from graph.models import MutedWord
from graph.seals import void_passes
from graph.withdrawals import phrase_number, record_withdrawals
from graph.wording import fold

MAX_PHRASES = 200
MAX_PHRASE_LENGTH = 100


@transaction.atomic
def mute_phrase(account_id: int, phrase: str, expires_at: datetime | None = None) -> MutedWord:
    """Muting a phrase again sets its expiry anew."""
    folded = check_phrase(phrase)
    if expires_at is not None and expires_at <= timezone.now():
        raise Invalid("expires_at is in the past.", field="expires_at")
    lock_living([account_id])
    own = MutedWord.objects.filter(account_id=account_id)
    own.filter(expires_at__lte=Now()).delete()
    word, _ = own.update_or_create(
        account_id=account_id,
        folded=folded,
        defaults={"phrase": phrase.strip(), "expires_at": expires_at},
    )
    if own.count() > MAX_PHRASES:
        raise too_many_phrases()
    renew_contexts([account_id])
    void_passes(account_id)
    return word


@transaction.atomic
def unmute_phrase(account_id: int, word_id: int) -> None:
    lock_living([account_id])
    word = MutedWord.objects.filter(account_id=account_id, id=word_id).first()
    if word is None:
        raise NotFound("There is no such muted word.")
    record_withdrawals("muted_word", [(account_id, phrase_number(word.folded))])
    word.delete()
    renew_contexts([account_id])


def muted_phrases(account_id: int) -> QuerySet[MutedWord]:
    own = MutedWord.objects.filter(account_id=account_id)
    return own.exclude(expires_at__lte=Now()).order_by("-id")


def check_phrase(phrase: str) -> str:
    """Returns it folded."""
    if folded := fold(check_text(phrase, "phrase", MAX_PHRASE_LENGTH)):
        return folded
    raise Invalid("phrase is empty.", field="phrase")


def too_many_phrases() -> Invalid:
    message = f"An account can mute up to {MAX_PHRASES} phrases."
    return Invalid(message, code="too_many_muted_words", field="phrase")
