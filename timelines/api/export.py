from django.http import FileResponse
from rest_framework.request import Request

from feedsite.api.operations import Operation
from feedsite.limits import Activity
from graph.api.endpoint import Endpoint
from graph.tokens import Scope
from timelines.exporting.files import JSON_LINES, own_data


class OwnData(Endpoint):
    scopes = {"GET": Scope.ACCOUNT}
    activities = {"GET": Activity.EXPORT}

    @Operation("export_own_data", "Download all that the caller has made", JSON_LINES)
    def get(self, request: Request) -> FileResponse:
        return own_data(self.caller.user_id)
