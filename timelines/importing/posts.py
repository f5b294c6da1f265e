import re
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import msgspec

from feedsite.database import copy_rows, execute, id_array, query, read_sql
from feedsite.errors import Conflict, Invalid
from feedsite.ids import first_id_at
from feedsite.text import check_external_id
from graph.accounts import lock_accounts
from posts.content import check_content, check_post_time
from posts.models import Route
from posts.writing import Draft
from timelines.importing.batches import Importer
from timelines.importing.header import Columns
from timelines.importing.naming import resolve_accounts, still_living, unknown_account
from timelines.importing.parents import Parents
from timelines.importing.readers import renewing_timelines
from timelines.importing.report import Findings

MAX_ID_DRAWS = 20

_URL_GAP = re.compile(r"(?<![,;|\s])[,;|\s]++(?=https?://)")

_EXISTING = read_sql("timelines", "import_existing_posts")
_DRAW_IDS = read_sql("timelines", "import_draw_ids")
_COUNT_POSTS = read_sql("timelines", "import_count_posts")


class PostEntry(NamedTuple):
    line: int
    author: str
    content: str
    media_urls: list[str]
    created_at: datetime
    external_id: str | None
    # Without an external id, a post is known again by its time and content.
    key: str | None
    # The external id of the post that it answers.
    reply_to: str


class PostImporter(Importer[PostEntry]):
    columns = Columns(
        ("author", "content", "created_at"), ("external_id", "media_urls", "reply_to")
    )
    tables = ("posts_post",)

    def check(self, line: int, cells: Sequence[str]) -> PostEntry:
        author, content, time, external_id, media, reply_to = cells
        author = check_external_id(author.strip(), "author")
        media_urls = _split_urls(media.strip())
        check_content(content, media_urls)
        created_at = self.options.times.read(time)
        check_post_time(created_at)
        reply_to = reply_to.strip() and check_external_id(reply_to.strip(), "reply_to")
        if external_id := external_id.strip():
            check_external_id(external_id)
            return PostEntry(
                line, author, content, media_urls, created_at, external_id, None, reply_to
            )
        key = f"import:{Draft(content, media_urls, created_at).digest().hex()}{reply_to}"
        return PostEntry(line, author, content, media_urls, created_at, None, key, reply_to)

    def load(self, entries: Sequence[PostEntry], findings: Findings) -> None:
        names = dict.fromkeys(entry.author for entry in entries)
        authors = resolve_accounts(names, self.options.create_users, findings)
        with renewing_timelines(authors.values()) as changed_authors:
            authors = still_living(authors, lock_accounts(authors.values()))
            known = []
            for entry in entries:
                if entry.author in authors:
                    known.append(entry)
                else:
                    findings.reject(entry.line, unknown_account(entry.author))
            author_ids = _store(_drop_duplicates(known, authors, findings), authors, findings)
            changed_authors.update(author_ids)
        findings.loaded = len(author_ids)


def _store(entries: Sequence[PostEntry], authors: dict[str, int], findings: Findings) -> list[int]:
    """Returns the author of each post that it stored."""
    rows, parents = [], Parents({entry.reply_to for entry in entries})
    for entry, id_ in zip(entries, _draw_ids(entries), strict=True):
        try:
            parent_id = parents.answer(entry.reply_to)
        except Invalid as refusal:
            findings.reject(entry.line, refusal)
            continue
        parents.add(entry.external_id, id_)
        given = entry.content, entry.media_urls, entry.external_id, entry.key
        rows.append((id_, authors[entry.author], parent_id, *given, Route.IMPORT.value))
    columns = "id, author_id, reply_to_id, content, media_urls, external_id, idempotency_key, route"
    copy_rows("posts_post", columns, rows)
    author_ids = [row[1] for row in rows]
    execute(_COUNT_POSTS, {"authors": id_array(author_ids)})
    parents.count_replies()
    return author_ids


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
    identities = [entry.external_id or (entry.author, entry.key) for entry in entries]
    rows = query(
        _EXISTING,
        {
            "authors": id_array(authors[entry.author] for entry in entries),
            "external_ids": [entry.external_id for entry in entries],
            "keys": [entry.key for entry in entries],
        },
    )
    seen = {identities[place - 1] for (place,) in rows}
    fresh = []
    for entry, identity in zip(entries, identities, strict=True):
        if identity not in seen:
            seen.add(identity)
            fresh.append(entry)
        elif entry.external_id:
            findings.duplicate(entry.line, "a post with this external id")
        else:
            findings.duplicate(entry.line, "a post with this author, time and content")
    return fresh


def _draw_ids(entries: Sequence[PostEntry]) -> list[int]:
    """The sequence in an id wraps, so an id for a past moment may be taken: it is drawn again."""
    ids: dict[int, int] = {}
    wanted = list(range(len(entries)))
    for _ in range(MAX_ID_DRAWS):
        moments = id_array(first_id_at(entries[index].created_at) for index in wanted)
        for place, id_ in query(_DRAW_IDS, {"moments": moments}):
            ids[wanted[place - 1]] = id_
        wanted = [index for index in wanted if index not in ids]
        if not wanted:
            return [ids[index] for index in range(len(entries))]
    raise Conflict(f"Line {entries[wanted[0]].line}: about a million posts share its created_at.")
