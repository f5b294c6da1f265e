"""Blocks, mutes and muted words."""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple

from django.db.models import Count
from django.db.models.functions import Now
from django.utils import timezone

from feedsite.database import copy_rows
from feedsite.errors import Invalid, Refusal
from graph.accounts import lock_accounts
from graph.avoiding import check_other, check_room
from graph.context import renew_contexts
from graph.follows import Pair, break_off
from graph.models import Block, Mute, MutedWord
from graph.muted_words import MAX_PHRASES, check_phrase, too_many_phrases
from graph.seals import void_passes
from graph.withdrawals import phrase_number, withdrawn_among
from timelines.importing.batches import Importer
from timelines.importing.cells import position_at, read_name, read_past_time
from timelines.importing.header import Columns
from timelines.importing.naming import resolve_accounts, still_living, unknown_account
from timelines.importing.report import Findings
from timelines.importing.stored_pairs import stored_among


class TieEntry(NamedTuple):
    line: int
    owner: str
    target: str
    created_at: datetime | None


class TieImporter(Importer[TieEntry]):
    columns = Columns(("user", "target"), ("created_at",))
    batch_size = 5000
    model: ClassVar[type[Block] | type[Mute]]
    verb: ClassVar[Literal["block", "mute"]]

    def identity(self, entry: TieEntry) -> str:
        return repr((entry.owner, entry.target))

    def check(self, line: int, cells: Sequence[str]) -> TieEntry:
        owner, target = read_name(cells[0], "user"), read_name(cells[1], "target")
        check_other(self.verb, owner, target)
        return TieEntry(line, owner, target, read_past_time(self.options.times, cells[2]))

    def load(self, entries: Sequence[TieEntry], findings: Findings) -> None:
        names = dict.fromkeys(name for entry in entries for name in (entry.owner, entry.target))
        ids = resolve_accounts(names, self.options.create_users, findings)
        ids = still_living(ids, lock_accounts(ids.values()))
        known = [
            (ids[e.owner], ids[e.target]) for e in entries if e.owner in ids and e.target in ids
        ]
        present, withdrawn = stored_among(self.tables[0], known), withdrawn_among(self.verb, known)
        owned = self.model.objects.filter(owner_id__in={owner for owner, _ in known})
        counts = Counter(dict(owned.values_list("owner_id").annotate(Count("target_id"))))
        added: dict[Pair, int] = {}
        now = timezone.now()
        for entry in entries:
            try:
                pair = ids[entry.owner], ids[entry.target]
                if pair in present or pair in added:
                    findings.duplicate(entry.line, f"this {self.verb}")
                elif pair in withdrawn:
                    findings.withdrawn(entry.line, self.verb)
                else:
                    check_other(self.verb, *pair)
                    check_room(self.verb, counts[pair[0]])
                    counts[pair[0]] += 1
                    added[pair] = position_at(entry.created_at or now, entry.line)
            except KeyError as missing:
                findings.reject(entry.line, unknown_account(missing.args[0]))
            except Refusal as refusal:
                findings.reject(entry.line, refusal)
        rows = ((*pair, position) for pair, position in added.items())
        copy_rows(self.tables[0], "owner_id, target_id, position", rows)
        self.take_effect(added)
        findings.loaded = len(added)

    def take_effect(self, pairs: Collection[Pair]) -> None:
        _renew({owner for owner, _ in pairs})


class MuteImporter(TieImporter):
    tables, model, verb = ("graph_mute",), Mute, "mute"


class BlockImporter(TieImporter):
    tables, model, verb = ("graph_block",), Block, "block"

    def take_effect(self, pairs: Collection[Pair]) -> None:
        break_off({*pairs, *((target, owner) for owner, target in pairs)})
        _renew({id_ for pair in pairs for id_ in pair})


class WordEntry(NamedTuple):
    line: int
    owner: str
    phrase: str
    folded: str
    expires_at: datetime | None


class MutedWordImporter(Importer[WordEntry]):
    columns = Columns(("user", "phrase"), ("expires_at",))
    tables = ("graph_mutedword",)
    batch_size = 5000

    def identity(self, entry: WordEntry) -> str:
        return repr((entry.owner, entry.folded))

    def check(self, line: int, cells: Sequence[str]) -> WordEntry:
        owner, phrase = read_name(cells[0], "user"), cells[1].strip()
        expires_at = self.options.times.read_optional(cells[2], "expires_at")
        if expires_at and expires_at <= timezone.now():
            raise Invalid("expires_at is in the past.")
        return WordEntry(line, owner, phrase, check_phrase(phrase), expires_at)

    def load(self, entries: Sequence[WordEntry], findings: Findings) -> None:
        ids = resolve_accounts(
            dict.fromkeys(e.owner for e in entries), self.options.create_users, findings
        )
        ids = still_living(ids, lock_accounts(ids.values()))
        stored = MutedWord.objects.filter(account_id__in=ids.values())
        stored.filter(expires_at__lte=Now()).delete()
        present = set(stored.values_list("account_id", "folded"))
        counts = Counter(owner for owner, _ in present)
        known = [(ids[e.owner], phrase_number(e.folded)) for e in entries if e.owner in ids]
        withdrawn, rows = withdrawn_among("muted_word", known), []
        for line, name, phrase, folded, expires_at in entries:
            if (owner := ids.get(name)) is None:
                findings.reject(line, unknown_account(name))
            elif (owner, folded) in present:
                findings.duplicate(line, "this muted word")
            elif (owner, phrase_number(folded)) in withdrawn:
                findings.withdrawn(line, "muted word")
            elif counts[owner] >= MAX_PHRASES:
                findings.reject(line, too_many_phrases())
            else:
                counts[owner] += 1
                present.add((owner, folded))
                rows.append((owner, phrase, folded, expires_at))
        copy_rows("graph_mutedword", "account_id, phrase, folded, expires_at", rows)
        _renew({row[0] for row in rows})
        findings.loaded = len(rows)


def _renew(account_ids: Collection[int]) -> None:
    renew_contexts(account_ids)
    void_passes(*account_ids)
