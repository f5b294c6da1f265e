from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from feedsite.database import copy_rows
from feedsite.errors import Refusal
from graph.accounts import lock_accounts
from graph.follows import (
    Pair,
    block_in_the_way,
    blocked_follows,
    check_not_self,
    check_room_to_follow,
    count_follows,
    end_requests,
    existing_follows,
)
from graph.withdrawals import withdrawn_among
from timelines.importing.batches import Importer
from timelines.importing.cells import position_at, read_flag, read_name, read_past_time
from timelines.importing.header import Columns
from timelines.importing.naming import resolve_accounts, still_living, unknown_account
from timelines.importing.report import Findings
from timelines.importing.stored_pairs import stored_among


class FollowEntry(NamedTuple):
    line: int
    follower: str
    followee: str
    created_at: datetime | None
    is_pending: bool


class FollowImporter(Importer[FollowEntry]):
    columns = Columns(("follower", "followee"), ("created_at", "pending"), header_is_optional=True)
    tables = ("graph_follow",)
    batch_size = 50_000

    def identity(self, entry: FollowEntry) -> str:
        return repr((entry.follower, entry.followee))

    def check(self, line: int, cells: Sequence[str]) -> FollowEntry:
        follower, followee = read_name(cells[0], "follower"), read_name(cells[1], "followee")
        check_not_self(follower, followee)
        created_at = read_past_time(self.options.times, cells[2]) if cells[2] else None
        return FollowEntry(
            line, follower, followee, created_at, bool(cells[3]) and read_flag(cells[3], "pending")
        )

    def load(self, entries: Sequence[FollowEntry], findings: Findings) -> None:
        names = dict.fromkeys(name for entry in entries for name in entry[1:3])
        ids = resolve_accounts(names, self.options.create_users, findings)
        # With both ends locked no one else can add these follows, so COPY meets no conflict.
        accounts = lock_accounts(ids.values())
        following = Counter({id_: account.following_count for id_, account in accounts.items()})
        ids = still_living(ids, accounts)
        known = [(ids[e[1]], ids[e[2]]) for e in entries if e[1] in ids and e[2] in ids]
        present = existing_follows([pair for pair in known if following[pair[0]]])
        asked = (
            stored_among("graph_followrequest", known)
            if any(e.is_pending for e in entries)
            else set()
        )
        blocked, withdrawn = blocked_follows(known), withdrawn_among("follow", known)
        follows: dict[Pair, FollowEntry] = {}
        requests: dict[Pair, FollowEntry] = {}
        for entry in entries:
            try:
                pair = ids[entry.follower], ids[entry.followee]
                if pair in present or (entry.is_pending and pair in asked):
                    findings.duplicate(entry.line, "this follow")
                    continue
                check_not_self(*pair)
                if pair in blocked:
                    raise block_in_the_way()
                if pair in withdrawn:
                    findings.withdrawn(entry.line, "follow")
                    continue
                check_room_to_follow(following[pair[0]])
            except KeyError as missing:
                findings.reject(entry.line, unknown_account(missing.args[0]))
            except Refusal as refusal:
                findings.reject(entry.line, refusal)
            else:
                following[pair[0]] += not entry.is_pending
                present.add(pair)
                (requests if entry.is_pending else follows)[pair] = entry
        _copy("graph_follow", "follower_id, followee_id", follows)
        _copy("graph_followrequest", "owner_id, target_id", requests)
        end_requests(follows)
        count_follows(follows, +1)
        findings.loaded = len(follows) + len(requests)


def _copy(table: str, columns: str, entries: dict[Pair, FollowEntry]) -> None:
    copy_rows(table, columns, (pair for pair, entry in entries.items() if not entry.created_at))
    dated = (
        (*pair, position_at(e.created_at, e.line)) for pair, e in entries.items() if e.created_at
    )
    copy_rows(table, f"{columns}, position", dated)
