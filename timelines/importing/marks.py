"""Likes and reposts. They are history, so who may see the post today does not come into it."""

from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, NamedTuple

from feedsite.database import copy_rows, execute, id_array, query, read_sql
from feedsite.errors import Invalid, NotFound
from feedsite.ids import POST, id_time
from graph.accounts import lock_accounts
from graph.withdrawals import withdrawn_among
from posts.models import Route
from posts.reposters import MAX_REPOSTERS, REPOSTERS
from ranking.affinity import record_history
from timelines.importing.batches import Importer
from timelines.importing.cells import read_name, read_own_id, read_past_time
from timelines.importing.header import Columns
from timelines.importing.naming import find_posts, resolve_accounts, still_living, unknown_account
from timelines.importing.readers import renewing_timelines
from timelines.importing.report import Findings
from timelines.importing.stored_pairs import Pair, stored_among
from timelines.importing.storing import add_to_counts, draw_ids, taken_ids

_NOTE_REPOSTERS = read_sql("timelines", "import_reposters")
_EARLIER_REPOSTS = read_sql("timelines", "import_existing_reposts")


class MarkEntry(NamedTuple):
    line: int
    user: str
    post: str
    created_at: datetime | None
    id: int | None


class Mark(NamedTuple):
    line: int
    id: int | None
    created_at: datetime
    user_id: int
    post_id: int

    @property
    def pair(self) -> Pair:
        return self.user_id, self.post_id


class MarkImporter(Importer[MarkEntry]):
    noun: ClassVar[str]

    def identity(self, entry: MarkEntry) -> str:
        return repr((entry.user, entry.post))

    def check(self, line: int, cells: Sequence[str]) -> MarkEntry:
        user, post = read_name(cells[0], "user"), read_name(cells[1], "post")
        created_at = read_past_time(self.options.times, cells[2])
        if created_at is None and "created_at" in self.columns.required:
            raise Invalid("created_at is empty.")
        return MarkEntry(line, user, post, created_at, read_own_id("".join(cells[3:]), POST))

    def users_of(self, entries: Sequence[MarkEntry], findings: Findings) -> dict[str, int]:
        names = dict.fromkeys(entry.user for entry in entries)
        return resolve_accounts(names, self.options.create_users, findings)

    def resolve(
        self, entries: Sequence[MarkEntry], users: dict[str, int], findings: Findings
    ) -> list[Mark]:
        """Locks the users. A mark with no time gets its post's, so as not to seem new."""
        users = still_living(users, lock_accounts(users.values()))
        posts = find_posts({entry.post for entry in entries})
        rows = query(
            "SELECT id FROM posts_post WHERE id = ANY(%(ids)s::bigint[])"
            " AND deleted_at IS NULL AND repost_of_id IS NULL",
            {"ids": id_array(posts.values())},
        )
        standing, marks = {id_ for (id_,) in rows}, []
        for line, user, post, created_at, id_ in entries:
            if user not in users:
                findings.reject(line, unknown_account(user))
            elif posts.get(post) not in standing:
                advice = "Unless it was deleted, import posts first."
                findings.reject(line, NotFound(f"No post has the external id {post!r}. {advice}"))
            else:
                marks.append(
                    Mark(line, id_, created_at or id_time(posts[post]), users[user], posts[post])
                )
        return marks

    def keep_new(
        self, marks: Sequence[Mark], present: set[Pair], withdrawn: set[Pair], findings: Findings
    ) -> list[Mark]:
        """Also raises the versions under which their users' marks and streams are cached."""
        fresh = []
        for mark in marks:
            if mark.pair in present:
                findings.duplicate(mark.line, f"this {self.noun}")
            elif mark.pair in withdrawn:
                findings.withdrawn(mark.line, self.noun)
            else:
                present.add(mark.pair)
                fresh.append(mark)
        execute(
            "UPDATE graph_account SET marks_version = feed_next_version(marks_version),"
            " stream_version = feed_next_version(stream_version) WHERE id = ANY(%(ids)s::bigint[])",
            {"ids": id_array({mark.user_id for mark in fresh})},
        )
        findings.loaded = len(fresh)
        return fresh


class LikeImporter(MarkImporter):
    columns = Columns(("user", "post"), ("created_at",))
    tables, noun = ("posts_like",), "like"
    batch_size = 10_000

    def load(self, entries: Sequence[MarkEntry], findings: Findings) -> None:
        marks = self.resolve(entries, self.users_of(entries, findings), findings)
        pairs = [mark.pair for mark in marks]
        present = stored_among("posts_like", pairs, "account_id", "post_id")
        likes = self.keep_new(marks, present, withdrawn_among("like", pairs), findings)
        copy_rows("posts_like", "created_at, account_id, post_id", (like[2:] for like in likes))
        add_to_counts("like", (like.post_id for like in likes))
        record_history("like", [(*like.pair, like.post_id, like.created_at) for like in likes])


class RepostImporter(MarkImporter):
    columns = Columns(("user", "post", "created_at"), ("feedsite_id",))
    tables, noun = ("posts_post",), "repost"
    batch_size = 10_000

    def load(self, entries: Sequence[MarkEntry], findings: Findings) -> None:
        users = self.users_of(entries, findings)
        with renewing_timelines(users.values()) as changed_authors:
            marks = self.resolve(entries, users, findings)
            earlier, taken = query(_EARLIER_REPOSTS, _sides(marks)), taken_ids(marks)
            present = {(user, post) for user, post, is_live in earlier if is_live}
            withdrawn = {row[:2] for row in earlier} | {m.pair for m in marks if m.id in taken}
            reposts = self.keep_new(marks, present, withdrawn, findings)
            stored = list(zip(reposts, draw_ids(reposts), strict=True))
            copy_rows(
                "posts_post",
                "id, author_id, repost_of_id, idempotency_key, content, route",
                (
                    (id_, *r.pair, f"import:repost:{r.post_id}", "", Route.IMPORT.value)
                    for r, id_ in stored
                ),
            )
            add_to_counts("repost", (repost.post_id for repost in reposts))
            execute(_NOTE_REPOSTERS, {**_sides(reposts), "most": MAX_REPOSTERS})
            REPOSTERS.invalidate({repost.post_id for repost in reposts})
            record_history(
                "repost", [(r.user_id, id_, r.post_id, r.created_at) for r, id_ in stored]
            )
            changed_authors.update(repost.user_id for repost in reposts)


def _sides(marks: Sequence[Mark]) -> dict[str, str]:
    return {
        "users": id_array(m.user_id for m in marks),
        "posts": id_array(m.post_id for m in marks),
    }
