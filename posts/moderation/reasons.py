"""Why something was reported or decided, and how its author is told."""

from dataclasses import dataclass
from datetime import UTC, datetime

from feedsite.errors import Invalid
from feedsite.text import check_text
from posts.models import Action, Decision

FOR_GOOD = datetime(9999, 1, 1, tzinfo=UTC)
MAX_REASON_LENGTH = 500
MAX_EXPLANATION_LENGTH = 2000

REASON_GROUPS = {
    "Site rules": {
        "spam": "spam",
        "harassment": "harassment",
        "hate": "hateful conduct",
        "violence": "violence or threats",
        "sexual": "sexual content",
        "self_harm": "promoting self-harm",
        "impersonation": "impersonation",
        "privacy": "exposing private information",
        "other": "another breach of the site's rules",
    },
    "Legal": {
        "illegal": "illegal content",
        "copyright": "a copyright or trade mark claim",
        "defamation": "a defamation claim",
        "court_order": "an order of a court or an authority",
    },
    "In the author's favour": {
        "no_violation": "no rule was broken",
        "mistake": "an earlier decision was mistaken",
        "appeal": "an appeal was upheld",
    },
}
# What the pages offer to someone who reports.
REPORT_REASONS = {"illegal": REASON_GROUPS["Legal"]["illegal"], **REASON_GROUPS["Site rules"]}
_WORDING = {code: words for group in REASON_GROUPS.values() for code, words in group.items()}

# An undoing speaks of the decision alone: the post may be deleted, or another suspension stand.
_OUTCOMES = {
    Action.DISMISS: "A report about you was dismissed",
    Action.TAKE_DOWN: "Your post was taken down",
    Action.SUSPEND: "Your account was suspended",
    Action.CLEAR_PROFILE: "Your profile was cleared",
    Action.REOPEN: "A report about you is being looked at again",
    Action.RESTORE: "The takedown of your post was withdrawn",
    Action.UNSUSPEND: "A suspension of your account was withdrawn",
    Action.RESTORE_PROFILE: "The clearing of your profile was withdrawn",
}


@dataclass(frozen=True)
class Grounds:
    """`reason` is one of the codes above, or a team's own words."""

    reason: str
    explanation: str = ""

    def __post_init__(self) -> None:
        check_reason(self.reason)
        check_text(self.explanation, "explanation", MAX_EXPLANATION_LENGTH)


def check_reason(reason: str) -> None:
    if not check_text(reason, "reason", MAX_REASON_LENGTH).strip():
        raise Invalid("reason is empty.", field="reason")


def in_words(reason: str) -> str:
    return _WORDING.get(reason, reason)


def notice_of(decision: Decision) -> str:
    """It never names the moderator or a reporter."""
    outcome = _OUTCOMES[Action(decision.action)]
    if decision.until is not None:
        for_good = decision.until == FOR_GOOD
        outcome += (
            " for good"
            if for_good
            else f" until {decision.until.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
        )
    reason = in_words(decision.reason).rstrip(".")
    return f"{outcome}. Reason: {reason}. {decision.explanation}".strip()
