from django.conf import settings
from django.contrib.auth import login
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import path
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST, require_safe

from timelines.demo.drawing import SCENES, draw
from timelines.demo.personas import personas
from timelines.pages.visit import way_back


@require_POST
def log_in(request: HttpRequest) -> HttpResponse:
    for persona in personas():
        if persona.account.handle == request.POST.get("handle"):
            login(request, persona.account)
            return HttpResponseRedirect(way_back(request))
    raise Http404


@require_safe
@cache_control(max_age=24 * 3600)
def picture(request: HttpRequest, scene: str, seed: int) -> HttpResponse:
    if not settings.FEED_DEMO or scene not in SCENES:
        raise Http404
    return HttpResponse(draw(scene, seed), content_type="image/svg+xml")


urlpatterns = [
    path("login", log_in, name="demo_login"),
    path("pictures/<scene>/<int:seed>.svg", picture),
]
