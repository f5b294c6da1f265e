from collections import Counter
from collections.abc import Sequence
from itertools import chain

from feedsite.database import copy_rows
from feedsite.errors import Refusal
from feedsite.text import check_external_id
from graph.accounts import lock_accounts
from graph.follows import (
    block_in_the_way,
    blocked_follows,
    check_not_self,
    check_room_to_follow,
    count_follows,
    end_requests,
    existing_follows,
)
from timelines.importing.batches import Importer
from timelines.importing.header import Columns
from timelines.importing.naming import resolve_accounts, still_living, unknown_account
from timelines.importing.report import Findings

# The line, the follower and the followee.
FollowEntry = tuple[int, str, str]


class FollowImporter(Importer[FollowEntry]):
    columns = Columns(("follower", "followee"), header_is_optional=True)
    tables = ("graph_follow",)
    batch_size = 50_000

    def check(self, line: int, cells: Sequence[str]) -> FollowEntry:
        follower = check_external_id(cells[0].strip(), "follower")
        followee = check_external_id(cells[1].strip(), "followee")
        check_not_self(follower, followee)
        return line, follower, followee

    def load(self, entries: Sequence[FollowEntry], findings: Findings) -> None:
        names = dict.fromkeys(chain.from_iterable(entry[1:] for entry in entries))
        ids = resolve_accounts(names, self.options.create_users, findings)
        # With both ends locked no one else can add these follows, so COPY meets no conflict.
        accounts = lock_accounts(ids.values())
        following = Counter({id_: account.following_count for id_, account in accounts.items()})
        ids = still_living(ids, accounts)
        known = [(ids[one], ids[other]) for _, one, other in entries if one in ids and other in ids]
        present = existing_follows([pair for pair in known if following[pair[0]]])
        blocked = blocked_follows(known)
        added = []
        for line, follower, followee in entries:
            try:
                pair = ids[follower], ids[followee]
                if pair in present:
                    findings.duplicate(line, "this follow")
                    continue
                if pair in blocked:
                    raise block_in_the_way()
                check_room_to_follow(following[pair[0]])
            except KeyError as missing:
                findings.reject(line, unknown_account(missing.args[0]))
            except Refusal as refusal:
                findings.reject(line, refusal)
            else:
                following[pair[0]] += 1
                present.add(pair)
                added.append(pair)
        copy_rows("graph_follow", "follower_id, followee_id", added)
        end_requests([pair for pair in added if accounts[pair[1]].is_private])
        count_follows(added, +1)
        findings.loaded = len(added)
