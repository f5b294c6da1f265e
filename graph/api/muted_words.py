from django.http import HttpResponse
from rest_framework.request import Request

from feedsite.api.codec import answer
from feedsite.api.inputs import Body, Moment, Text
from feedsite.ids import format_time, parse_id
from graph.api.endpoint import Endpoint
from graph.models import MutedWord
from graph.muted_words import mute_phrase, muted_phrases, unmute_phrase
from graph.tokens import Scope

WORD = "w_"


class NewMutedWord(Body):
    phrase = Text()
    expires_at = Moment(required=False, allow_null=True)


def _as_json(word: MutedWord) -> dict[str, str | None]:
    expires_at = format_time(word.expires_at) if word.expires_at else None
    return {"id": f"{WORD}{word.id}", "phrase": word.phrase, "expires_at": expires_at}


class MutedWords(Endpoint):
    scopes = {"GET": Scope.READ, "POST": Scope.ENGAGE}

    def get(self, request: Request) -> HttpResponse:
        return answer({"muted_words": list(map(_as_json, muted_phrases(self.caller.user_id)))})

    def post(self, request: Request) -> HttpResponse:
        word = mute_phrase(self.caller.user_id, **NewMutedWord.read(request))
        return answer(_as_json(word), status=201)


class OneMutedWord(Endpoint):
    scopes = {"DELETE": Scope.ENGAGE}

    def delete(self, request: Request, word: str) -> HttpResponse:
        unmute_phrase(self.caller.user_id, parse_id(word, WORD) or 0)
        return answer()
