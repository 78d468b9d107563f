"""The requests with which an editor keeps a file up to date. static/saving.js makes them."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _
from judge.learning.backups import REASONS
from judge.learning.editing import ConflictError, Document
from judge.web.responses import body_of


class _Edit(Struct):
    text: str
    revision: str  # that the editor started from


class _Backup(Struct):
    text: str
    reason: str


def described(opened: Document) -> dict[str, Any]:
    return {**vars(opened), "path": str(opened.path), "revision": opened.revision}


def read_or_save(
    request: HttpRequest, read: Callable[[], Document], save: Callable[[str, str], Document]
) -> HttpResponse:
    if request.method == "GET":
        return JsonResponse(described(read()))
    edit = body_of(request, _Edit)
    try:
        return JsonResponse(described(save(edit.text, edit.revision)))
    except ConflictError as conflict:
        return JsonResponse({"error": str(conflict), **described(conflict.current)}, status=409)


def backup_in(request: HttpRequest) -> tuple[str, str]:
    """A text, and the reason to keep it."""
    backup = body_of(request, _Backup)
    if backup.reason not in REASONS:
        raise UsageError(_("A backup cannot have the reason {reason}.", reason=backup.reason))
    return backup.text, backup.reason
