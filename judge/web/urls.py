from django.urls import include, path

from judge.web import local
from judge.web.views import (
    catalogue,
    errors,
    explanation,
    history,
    insight,
    playground,
    tasks,
    workbench,
)

PROBLEM = [
    path("", workbench.page, name="workbench"),
    path("images/<path:name>", workbench.image, name="image"),
    path("hints/", workbench.hint, name="hints"),
    path("code/<str:language>/", workbench.document, name="document"),
    path("code/<str:language>/backups/", workbench.back_up, name="backups"),
    path("tasks/", tasks.start, name="tasks"),
    path("tasks/<str:name>/", tasks.state, name="task"),
    path("tasks/<str:name>/cancel/", tasks.cancel),
    path("tasks/<str:name>/profile/", tasks.profile_report, name="profile_report"),
    path("viewer/", insight.viewer, name="viewer"),
    path("profile/", insight.profile, name="profile"),
    path("assembly/", insight.assembly, name="assembly"),
    path("explanation/", explanation.page, name="explanation"),
    path("history/", history.page, name="history"),
    path("history/<int:number>/", history.attempt, name="attempt"),
    path("history/compare/", history.compare, name="compare"),
    path("history/restore/", history.restore, name="restore"),
]

PLAYGROUND = [
    path("", playground.page, name="playground"),
    path("viewer/", playground.viewer, name="playground_viewer"),
    path("history/", playground.history, name="playground_history"),
    path("code/<str:name>/", playground.document, name="program"),
    path("code/<str:name>/backups/", playground.back_up, name="program_backups"),
    path("tasks/", playground.start, name="program_tasks"),
    path("tasks/<str:name>/", playground.state, name="program_task"),
    path("tasks/<str:name>/cancel/", playground.cancel),
]

urlpatterns = [
    path("", catalogue.page, name="catalogue"),
    path("setup/", local.setup, name="setup"),
    path("playground/", include(PLAYGROUND)),
    path("problems/<str:slug>/", include(PROBLEM)),
]
handler404, handler500 = errors.not_found, errors.internal
