"""The tab that walks through the model answers."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from judge.learning.walkthrough import next_step, steps
from judge.web.display.statement import markdown_html
from judge.web.responses import desk_of, render


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    language = desk.language(problem, request.GET.get("language"))
    opened = desk.opened(problem, early="force" in request.GET)
    return render(
        request,
        "explanation.html",
        problem=problem,
        language=language,
        exists=desk.explained(problem) is not None,
        may_force=desk.may_look_early,
        steps=steps(opened, language) if opened else [],
        goal=opened and opened.speed and next_step(opened, desk.attempts(problem)),
        markdown=markdown_html,
    )
