"""The home page: the feed, under a form to post."""

import uuid
from typing import cast

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from feedsite.errors import Invalid, Refusal
from feedsite.limits import Activity, Meter
from feedsite.paging import DEFAULT_LIMIT
from graph.gate import viewer_for
from posts.content import MAX_CONTENT_LENGTH
from posts.moderation.notices import recent_notices
from posts.writing import Draft, create_post
from timelines.modes import read_feed


@never_cache
@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def home(request: HttpRequest) -> HttpResponse:
    account_id = cast("int", request.user.pk)
    # Browsers send a line break as two characters, but count it as one.
    content = request.POST.get("content", "").replace("\r\n", "\n")
    problem = None
    if request.method == "POST":
        try:
            Meter(Activity.POST, account_id).charge()
            create_post(viewer_for(account_id), Draft(content), request.POST.get("key"))
            return redirect("home")
        except Refusal as refusal:
            problem = refusal
    try:
        page = read_feed(
            viewer_for(account_id),
            DEFAULT_LIMIT,
            request.GET.get("cursor"),
            Meter(Activity.READ, account_id),
        )
    except Invalid:
        return redirect("home")
    context = {
        "page": page,
        "notices": recent_notices(account_id),
        "content": content,
        "problem": problem,
        "max_length": MAX_CONTENT_LENGTH,
        "key": uuid.uuid4(),  # So that a double click posts once.
    }
    response = render(
        request, "timelines/home.html", context, status=problem.status if problem else 200
    )
    return problem.with_headers(response) if problem else response
