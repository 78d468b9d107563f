"""The catalogue: tracks, progress and what to do next."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from judge.learning.course import Progress, next_problem, progress_by_problem, track_title, tracks
from judge.web.responses import desk_of, render
from judge.web.workspace_desk import WorkspaceDesk


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    desk = desk_of(request)
    assert isinstance(desk, WorkspaceDesk)
    catalogue, attempts = desk.catalogue, desk.history.attempts()
    known = progress_by_problem(attempts)
    progress = {slug: known.get(slug, Progress()) for slug in catalogue.entries}
    last = attempts[-1].problem if attempts else None
    unfinished = last if last in progress and not progress[last].solved else None
    return render(
        request,
        "catalogue.html",
        desk=desk,
        entries=catalogue.entries,
        titles=desk.titles(),
        tracks=[replace(track, title=track_title(catalogue, track)) for track in tracks(catalogue)],
        progress=progress,
        next_up=unfinished or next_problem(catalogue, progress),
    )
