import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec
from django.utils import timezone

from feedsite.api.codec import decode_object
from feedsite.database import copy_rows, execute, id_array, query, read_sql
from feedsite.errors import Invalid
from feedsite.ids import POST
from graph.accounts import lock_accounts
from posts.content import check_content, check_post_time, pack_data
from posts.models import Route
from posts.moderation.decisions import Ruling, take_down
from posts.moderation.reasons import Grounds
from posts.writing import Draft
from ranking.affinity import record_history
from timelines.importing.batches import ROW, Importer
from timelines.importing.cells import read_flag, read_name, read_own_id, read_reason
from timelines.importing.header import Columns
from timelines.importing.naming import find_posts, resolve_accounts, retired_among, unknown_account
from timelines.importing.readers import renewing_timelines
from timelines.importing.report import Findings
from timelines.importing.storing import add_to_counts, draw_ids, taken_ids
from timelines.importing.users import DECIDED_BY

_URL_GAP = re.compile(r"(?<![,;|\s])[,;|\s]++(?=https?://)")
_KEY = re.compile(r"(import:[0-9a-f]{32}.{0,255})?")

_EXISTING = read_sql("timelines", "import_existing_posts")
_COUNT_POSTS = read_sql("timelines", "import_count_posts")
_STORED_COLUMNS = (
    "id, author_id, reply_to_id, content, media_urls, data, external_id, idempotency_key,"
    " edited_at, deleted_at, request_digest, route"
)


class PostEntry(NamedTuple):
    line: int
    author: str
    content: str
    media_urls: list[str]
    data: str
    external_id: str | None
    # With no id of either kind, a post is known again by its time and content.
    key: str | None
    edited_at: datetime | None
    created_at: datetime
    id: int | None
    # The name of the post that it answers.
    reply_to: str
    takedown: Grounds | None
    is_deleted: bool

    @property
    def name(self) -> str:
        return self.external_id or (
            f"{POST}{self.id}" if self.id else f"\0{self.author}\0{self.key}"
        )

    def digest(self, parent_id: int | None) -> bytes:
        """Lets the API know the post again when it is sent with the same external id."""
        fields = self.content, self.media_urls, self.created_at, parent_id
        return Draft(*fields, self.external_id, self.data).digest()


class PostImporter(Importer[PostEntry]):
    columns = Columns(
        ("author", "content", "created_at"),
        (
            *("external_id", "media_urls", "reply_to", "data", "edited_at"),
            *("takedown_reason", "takedown_explanation", "feedsite_id", "is_deleted", "import_key"),
        ),
    )
    tables = ("posts_post",)

    def identity(self, entry: PostEntry) -> str:
        return entry.name

    def check(self, line: int, cells: Sequence[str]) -> PostEntry:
        author, _, time, external_id, media, reply_to, data, *rest = map(str.strip, cells)
        edited, reason, explanation, own_id, deleted, key = rest
        reason = read_reason(reason)
        content, media_urls, times = cells[1], _split_urls(media), self.options.times
        if is_deleted := read_flag(deleted, "is_deleted"):
            content, media_urls, data = "", [], ""
        else:
            check_content(content, media_urls)
        check_post_time(created_at := times.read(time))
        reply_to = reply_to and read_name(reply_to, "reply_to")
        if not (external_id or own_id):
            key = f"import:{Draft(content, media_urls, created_at).digest().hex()}{reply_to}"
        elif not _KEY.fullmatch(key):
            raise Invalid("import_key is not as an export writes it.")
        return PostEntry(
            line,
            read_name(author, "author"),
            content,
            media_urls,
            data and pack_data(decode_object(data, "data")),
            read_name(external_id, "external_id") if external_id else None,
            None if external_id else key or None,
            times.read_optional(edited, "edited_at"),
            created_at,
            read_own_id(own_id, POST),
            reply_to,
            Grounds(reason, explanation) if reason and not is_deleted else None,
            is_deleted,
        )

    def load(self, entries: Sequence[PostEntry], findings: Findings) -> None:
        names = dict.fromkeys(entry.author for entry in entries)
        authors = resolve_accounts(names, self.options.create_users, findings)
        with renewing_timelines(authors.values()) as changed_authors:
            accounts, known = lock_accounts(authors.values()), []
            for entry in entries:
                author_id = authors.get(entry.author)
                if author_id and (entry.is_deleted or not accounts[author_id].deleted):
                    known.append(entry)
                else:
                    findings.reject(entry.line, unknown_account(entry.author))
            placed = list(self._place(_drop_duplicates(known, authors, findings), findings))
            _store(placed, authors)
            changed_authors.update(authors[entry.author] for entry, _, _ in placed)
        findings.loaded = len(placed)
        findings.decisions = sum(bool(entry.takedown) for entry, _, _ in placed)

    def _place(self, entries: Sequence[PostEntry], findings: Findings) -> Iterator["Placed"]:
        """Gives each its id and its parent's, whatever their order in the file."""
        parents: dict[str, int | None] = {**find_posts({e.reply_to for e in entries}), "": None}
        rehearsal, answers, ready = self.options.rehearsal, defaultdict(list), []
        for entry, id_ in zip(entries, draw_ids(entries), strict=True):
            if entry.reply_to in parents or (rehearsal and rehearsal.has(ROW, entry.reply_to)):
                ready.append((entry, id_, parents.get(entry.reply_to)))
            else:
                answers[entry.reply_to].append((entry, id_))
        for entry, id_, parent_id in ready:  # It grows as parents come to have ids.
            ready += [(*answer, id_) for answer in answers.pop(entry.name, ())]
            yield entry, id_, parent_id
        for name, orphans in answers.items():
            refusal = Invalid(f"reply_to names {name!r}, and no post has that external id.")
            for entry, _ in orphans:
                findings.wait_or_reject(entry.line, refusal)


# An entry, its id, and its parent's.
Placed = tuple[PostEntry, int, int | None]


def _store(placed: Sequence[Placed], authors: dict[str, int]) -> None:
    now, route = timezone.now(), Route.IMPORT.value
    rows = (
        (
            id_,
            authors[entry.author],
            parent_id,
            *entry[2:8],
            now if entry.is_deleted else None,
            entry.digest(parent_id) if entry.external_id else None,
            route,
        )
        for entry, id_, parent_id in placed
    )
    copy_rows("posts_post", _STORED_COLUMNS, rows)
    live = [(entry, id_, parent_id) for entry, id_, parent_id in placed if not entry.is_deleted]
    execute(_COUNT_POSTS, {"authors": id_array(authors[entry.author] for entry, _, _ in live)})
    add_to_counts(
        "reply", (parent for _, _, parent in live if parent), {id_ for _, id_, _ in placed}
    )
    record_history(
        "reply",
        [
            (authors[e.author], id_, parent, e.created_at)
            for e, id_, parent in live
            if parent and not e.takedown
        ],
    )
    for entry, id_, _ in live:
        if entry.takedown:
            take_down(Ruling(DECIDED_BY, entry.takedown), id_)


def _split_urls(cell: str) -> list[str]:
    if not cell.startswith("["):
        return _URL_GAP.split(cell) if cell else []
    try:
        return msgspec.json.decode(cell, type=list[str])
    except msgspec.DecodeError:
        raise Invalid("media_urls must be a JSON list, or URLs with spaces between.") from None


def _drop_duplicates(
    entries: Sequence[PostEntry], authors: dict[str, int], findings: Findings
) -> list[PostEntry]:
    # A post that was erased with its author stays so when their external id is used again.
    former = retired_among({entry.author for entry in entries if entry.key})
    sought = [
        (entry, author_id)
        for entry in entries
        for author_id in (authors[entry.author], *former.get(entry.author, ()))
    ]
    rows = query(
        _EXISTING,
        {
            "authors": id_array(author_id for _, author_id in sought),
            "external_ids": [entry.external_id for entry, _ in sought],
            "keys": [entry.key for entry, _ in sought],
        },
    )
    seen, taken = {sought[place - 1][0].name for (place,) in rows}, taken_ids(entries)
    fresh = []
    for entry in entries:
        if entry.name not in seen and entry.id not in taken:
            seen.add(entry.name)
            taken.add(entry.id or 0)
            fresh.append(entry)
        elif entry.key:
            findings.duplicate(entry.line, "a post with this author, time and content")
        else:
            findings.duplicate(
                entry.line,
                f"a post with this {'external id' if entry.external_id else 'feedsite_id'}",
            )
    return fresh
