import msgspec
from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Moment, Text
from feedsite.api.operations import Operation
from feedsite.ids import Time, format_time, parse_id
from graph.api.endpoint import Endpoint
from graph.models import MutedWord
from graph.muted_words import mute_phrase, muted_phrases, unmute_phrase
from graph.tokens import Scope

WORD = "w_"


class NewMutedWord(Body):
    phrase = Text()
    expires_at = Moment(required=False, allow_null=True)


class Phrase(msgspec.Struct):
    id: str
    phrase: str
    expires_at: Time | None


class Phrases(msgspec.Struct):
    muted_words: list[Phrase]


def _as_json(word: MutedWord) -> Phrase:
    return Phrase(
        f"{WORD}{word.id}", word.phrase, format_time(word.expires_at) if word.expires_at else None
    )


class MutedWords(Endpoint):
    scopes = {"GET": Scope.READ, "POST": Scope.ENGAGE}

    @Operation("list_muted_words", "The caller's muted words", Phrases)
    def get(self, request: Request) -> HttpResponse:
        return answer(Phrases(list(map(_as_json, muted_phrases(self.caller.user_id)))))

    @Operation(
        "mute_word",
        "Keep a word or a phrase out of the feed",
        Phrase,
        [201],
        NewMutedWord,
        {"phrase": "spoiler"},
    )
    def post(self, request: Request) -> HttpResponse:
        word = mute_phrase(self.caller.user_id, **NewMutedWord.read(request))
        return answer(_as_json(word), status=201)


class OneMutedWord(Endpoint):
    scopes = {"DELETE": Scope.ENGAGE}

    @Operation("unmute_word", "Unmute a word")
    def delete(self, request: Request, word: str) -> HttpResponse:
        unmute_phrase(self.caller.user_id, parse_id(word, WORD) or 0)
        return answer()
