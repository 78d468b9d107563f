"""What is particular to `judge serve`: one learner, known by the secret in the link."""

import secrets
import threading
from collections.abc import Callable
from pathlib import Path

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from judge.errors import UsageError
from judge.i18n import _
from judge.learning.workspace import create_workspace, is_workspace
from judge.problem.catalogue import Catalogue, built_in_root, named_root
from judge.web.responses import DESK, failure, render
from judge.web.workspace_desk import WorkspaceDesk

SITE = "judge.site"  # its key in a request's META
USUAL_FOLDER = "gpu-course"


class LocalSite:
    """It has no desk until there is a workspace."""

    def __init__(self, start: Path, device: str = "auto") -> None:
        self.start, self._device = start, device
        self.key = secrets.token_urlsafe(24)
        # Other users can read a browser's command line, so the link on it works only once.
        self.ticket: str | None = secrets.token_urlsafe(24)
        self._lock = threading.Lock()
        root = next(filter(is_workspace, (start, *start.parents, start / USUAL_FOLDER)), None)
        self.desk = WorkspaceDesk(root, device) if root else None

    def admits(self, secret: str) -> bool:
        with self._lock:
            if self.ticket and _same(secret, self.ticket):
                self.ticket = None
                return True
        return _same(secret, self.key)

    def make_workspace(self, folder: str) -> None:
        if not folder.strip() or "\0" in folder:
            raise UsageError(_("Name a folder for the workspace."))
        try:
            root = (self.start / Path(folder.strip()).expanduser()).resolve()
        except RuntimeError:  # ~ names no user, or links go in a circle
            raise UsageError(_("Cannot find the folder {folder}.", folder=folder)) from None
        with self._lock:
            if self.desk is None:
                create_workspace(root, Catalogue.load(named_root() or built_in_root()))
                self.desk = WorkspaceDesk(root, self._device)
                self.desk.warm_up()

    def close(self) -> None:
        if self.desk:
            self.desk.close()


class RequireKey:
    """Checks the host and the secret, and gives the request its desk."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            request.get_host()
        except DisallowedHost:
            return HttpResponse(_("Use 127.0.0.1 or localhost."), "text/plain", status=400)
        site: LocalSite = request.META[SITE]
        cookie = f"judge-key-{request.get_port()}"  # a browser shares cookies between ports
        if request.path.startswith("/static/"):
            return self._respond(request)
        if request.path == "/" and site.admits(request.GET.get("key", "")):
            response = HttpResponseRedirect("/")
            response.set_cookie(cookie, site.key, httponly=True, samesite="Lax")
            return response
        if not _same(request.COOKIES.get(cookie, ""), site.key):
            advice = _("Open the link that judge serve printed. Each start prints a new one.")
            return failure(request, _("This page needs your link"), advice, 403)
        request.META[DESK] = site.desk
        if site.desk is None and request.path != "/setup/":
            return HttpResponseRedirect("/setup/")
        return self._respond(request)


def setup(request: HttpRequest) -> HttpResponse:
    """The offer to make a workspace."""
    site: LocalSite = request.META[SITE]
    folder, complaint = request.POST.get("folder", str(site.start / USUAL_FOLDER)), None
    if request.method == "POST":
        try:
            site.make_workspace(folder)
        except UsageError as error:
            complaint = str(error)
    if site.desk:
        return HttpResponseRedirect("/")
    status = 400 if complaint else 200
    return render(request, "setup.html", status, folder=folder, complaint=complaint)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
