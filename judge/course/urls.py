from django.urls import include, path

from judge.course.views import accounts, api, marks, operations, students, submissions
from judge.web.urls import PROBLEM
from judge.web.views import errors

_ASSIGNMENT = [
    path("", students.assignment, name="assignment"),
    path("upload/", students.upload, name="upload"),
    path("regrade/", students.ask_for_regrade, name="regrade"),
    path("leaderboard/", students.leaderboard, name="leaderboard"),
    path("grades/", marks.of_class, name="grades"),
    path("grades.csv", marks.grades_file, name="grades_file"),
    path("students/<int:number>/", marks.of_student, name="student"),
    path("similarity/", marks.similarity, name="similarity"),
    path("rejudge/", operations.start_rejudge, name="start_rejudge"),
]

urlpatterns = [
    path("", students.home, name="home"),
    path("sign-in/", accounts.sign_in, name="account_login"),
    path("sign-in/<str:provider_id>/", accounts.to_provider, name="openid_connect_login"),
    path(
        "sign-in/<str:provider_id>/callback/",
        accounts.from_provider,
        name="openid_connect_callback",
    ),
    path("sign-out/", accounts.sign_out, name="sign_out"),
    path("invitation/<str:secret>/", accounts.invitation, name="invitation"),
    path("account/", accounts.account, name="account"),
    path("assignments/<str:name>/", include(_ASSIGNMENT)),
    path("assignments/<str:mounted_in>/problems/<str:slug>/", include(PROBLEM)),
    path("jobs/<int:number>/withdraw/", submissions.withdraw, name="withdraw"),
    path("submissions/", submissions.listing, name="submissions"),
    path("submissions/<int:number>/", submissions.page, name="submission"),
    path("submissions/<int:number>/void/", submissions.void, name="void"),
    path("gradebook/", marks.gradebook, name="gradebook"),
    path("gradebook.csv", marks.gradebook_file, name="gradebook_file"),
    path("requests/", marks.requests, name="requests"),
    path("requests/<int:number>/", marks.answer, name="answer"),
    path("log/", marks.log, name="log"),
    path("queue/", operations.queue, name="queue"),
    path("rejudges/<int:number>/", operations.rejudge, name="rejudge"),
    path("people/", operations.people, name="people"),
    path("api/submissions/", api.submit, name="api_submit"),
    path("api/submissions/<int:number>/", api.state, name="api_state"),
]
handler404, handler429, handler500 = errors.not_found, accounts.too_many, errors.internal
