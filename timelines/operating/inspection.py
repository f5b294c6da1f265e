"""Why a post is, or is not, in a reader's feed. The verdicts are the feed's own functions'."""

from dataclasses import dataclass

from feedsite.errors import NotFound
from feedsite.ids import POST
from feedsite.packing import unpack_ids
from graph.context import Context
from graph.gate import viewer_for
from graph.models import Account, Block
from outbox.models import Event
from outbox.pausing import PARKED
from posts.loading import Loaded
from posts.models import Post
from posts.records import PostRecord
from posts.visibility import visible
from ranking.pipeline import rank
from ranking.stages import Abandoned, Stages
from timelines import rule
from timelines.candidates import Candidates, Source, gather_candidates
from timelines.ranked import newest_candidates
from timelines.shortlist import Contenders
from timelines.sifting import judge
from timelines.signals import CONSUMER

_PLACES = {
    Source.TIMELINE: "It is in the reader's timeline in Redis.",
    Source.REBUILD: "The reader had no timeline. One was built just now, as their next read would.",
    Source.OWN_STREAM: "It is in the reader's own stream.",
    Source.PULLED_STREAM: "It is in its author's stream, which the reader merges in.",
    Source.SQL: "It is read from PostgreSQL: Redis does not reach back this far, or is down.",
}


@dataclass(frozen=True)
class Finding:
    stage: str
    passed: bool
    detail: str


@dataclass(frozen=True)
class Inspection:
    findings: list[Finding]
    ranking: str = ""

    @property
    def obstacle(self) -> Finding | None:
        return next((finding for finding in self.findings if not finding.passed), None)


def inspect(reader_id: int, item_id: int) -> Inspection:
    candidates = gather_candidates(viewer_for(reader_id), None)
    loaded, reader = candidates.reader.load([item_id]), candidates.reader.context
    if (item := loaded.posts.get(item_id)) is None:
        raise NotFound("There is no such post.", field="post")
    findings = [
        _following(item, reader),
        _sight("Rule 2: may be seen", item, loaded, reader),
        _muting("Rule 3: not muted", item, reader),
    ]
    if item.parent_id:
        findings.append(_conversation(item, reader))
    if item.original_id:
        original = loaded.posts[item.original_id]
        findings.append(_sight("Rule 5: the original may be seen", original, loaded, reader))
        findings.append(_muting("Rule 5: the original is not muted", original, reader))
    if item.original_id and not Inspection(findings).obstacle:
        is_new = next(judge(reader, loaded, [item_id])) is not None
        detail = "The post, or another repost of it, came into this feed in the 168 hours before."
        findings.append(Finding("Rule 5: not a repeat", is_new, "" if is_new else detail))
    if not Inspection(findings).obstacle:
        findings.append(_delivery(candidates, item_id))
    return Inspection(
        findings, "" if Inspection(findings).obstacle else _ranking(candidates, item_id)
    )


def _following(item: PostRecord, reader: Context) -> Finding:
    passed = item.author_id in reader.circle
    detail = "" if passed else "The reader does not follow its author, or has not been approved."
    return Finding("Rule 1: by the reader or a follow", passed, detail)


def _sight(stage: str, post: PostRecord, loaded: Loaded, reader: Context) -> Finding:
    if visible([post], loaded.authors.values(), reader):
        return Finding(stage, True, "")
    row, author = Post.objects.get(id=post.id), Account.objects.get(id=post.author_id)
    ends = [reader.account_id, author.id]
    causes = {
        "It was deleted.": row.deleted_at,
        "It was taken down.": row.taken_down_at,
        "Its author's account is deleted.": author.deleted_at,
        "Its author is suspended.": author.is_suspended,
        "There is a block between them.": Block.objects.filter(
            owner__in=ends, target__in=ends
        ).exists(),
        "Its author is private, and the reader is not a follower.": author.is_private
        and author.id not in reader.circle,
    }
    return Finding(stage, False, " ".join(cause for cause, holds in causes.items() if holds))


def _muting(stage: str, post: PostRecord, reader: Context) -> Finding:
    if reader.mutes(post.author_id):
        return Finding(stage, False, "The reader has muted its author.")
    passed = bool(rule.without_muted_words({post.id: post}, reader))
    return Finding(stage, passed, "" if passed else "It has one of the reader's muted words.")


def _conversation(reply: PostRecord, reader: Context) -> Finding:
    passed = rule.is_readers_conversation(reply, reader)
    detail = "" if passed else "It answers someone whom the reader does not follow, or has muted."
    return Finding("Rule 4: a conversation of the reader's", passed, detail)


def _delivery(candidates: Candidates, item_id: int) -> Finding:
    post = Post.objects.get(id=item_id)
    route = (
        f"Its route is {post.route} ({post.route_reason or 'no fan-out'}). " if post.route else ""
    )
    if candidates.take(1, before=item_id + 1, after=item_id - 1):
        return Finding("Delivery", True, route + _PLACES[candidates.source_of(item_id)])
    rows = Event.objects.filter(consumer=CONSUMER, subject_id=item_id, dead_at=None)
    if (row := rows.first()) is None:
        detail = "Nothing is pending, yet the timeline lacks it. Run verify_timelines --repair."
    elif row.due_at == PARKED:
        detail = f"The consumer {CONSUMER} is paused."
    else:
        detail = f"Outbox row {row.id} ({row.kind}) is waiting for a worker. {row.last_error}"
    return Finding("Delivery", False, route + detail)


def _ranking(candidates: Candidates, item_id: int) -> str:
    ids, _ = newest_candidates(candidates)
    if item_id not in ids:
        return "It is older than the ranked candidates, and follows them in order of time."
    shortlist = Contenders(candidates.reader, ids).shortlist()
    try:
        ranked = rank(
            Stages(lambda stage: None), candidates.reader.context.account_id, shortlist, True
        )
    except Abandoned:
        return "Ranking is falling back to the order of time."
    order = list(unpack_ids(ranked.packed_ids))
    if item_id not in order:
        return f"{POST}{item_id} changed while it was being inspected."
    place = order.index(item_id)
    parts = ", ".join(f"{name} {part[place]:+.2f}" for name, part in (ranked.parts or {}).items())
    return f"It is number {place + 1} of {len(order)}: {parts}."
