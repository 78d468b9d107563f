import pytest

TEAMS = """\
username,name,id,team
ann,Ann Lee,1,Team A
bob,Bob Ray,2,team-a.
cy,Cy Wu,3,Team B
di,Di Fox,4,
"""


@pytest.fixture(autouse=True)
def assignment(course, judged):
    course.write("hw.yaml", "teams: teams.csv\nmissing: zero\nproblems: [vector_add]")
    course.write("teams.csv", TEAMS)


@pytest.mark.parametrize(
    "names",
    [
        ("hw1-team-a/", "hw1-team-b/", "hw1-di/"),
        ("bob/", "cy/", "di/"),
        ("teama_2_91_", "teamb_3_92_", "foxdi_4_93_"),
        [f"{label}_assignsubmission_file/" for label in ("Team A_4", "Team B_1", "Di Fox_2")],
    ],
)
def test_a_teams_submission_counts_for_every_member(course, judged, names):
    for name, answer in zip(names, ("accepted a", "race", "accepted d"), strict=True):
        course.write(f"class/{name}vector_add.cu", answer)
    assert "attention" not in course.grade()
    assert course.column("total") == {"ann": "10", "bob": "10", "cy": "0", "di": "10"}
    assert len(judged) == 3


def test_a_group_column_makes_teams_only_if_the_assignment_says_so(course):
    roster = course.write("roster.csv", TEAMS.replace("team\n", "Group\n"))
    course.write("class/ann/vector_add.cu", "accepted")
    for teams, total in (("", "0"), ("teams: roster", "10")):
        course.write("hw.yaml", f"{teams}\nmissing: zero\nproblems: [vector_add]")
        course.grade("--roster", roster)
        assert course.column("total")["bob"] == total


def test_different_answers_from_one_team_wait_until_one_is_chosen(course):
    course.write("class/ann/vector_add.cu", "race")
    course.write("class/bob/vector_add.cu", "accepted")
    assert "ann, vector_add: ambiguous, held" in course.grade()
    course.write("hw.adjustments.yaml", "teams: {Team A: {submission: bob}}")
    course.grade()
    assert course.column("total") == {"ann": "10", "bob": "10", "cy": "0", "di": "0"}


def test_members_may_each_hand_in_one_problem_or_the_same_file(course):
    course.write("hw.yaml", "teams: teams.csv\nproblems: [vector_add, softmax]")
    for name in ("ann/vector_add.cu", "bob/vector_add.cu", "bob/softmax.cu"):
        course.write(f"class/{name}", "accepted")
    course.grade()
    assert course.column("total") == {"ann": "30", "bob": "30", "cy": "", "di": ""}


def test_a_members_adjustments_go_on_top_of_the_teams(course):
    course.write("hw.yaml", "teams: teams.csv\nmanual: {report: 5}\nproblems: [vector_add]")
    course.write("class/Team A/vector_add.cu", "accepted")
    adjustments = "teams: {team a: {manual: {report: 4}}}\nstudents: {bob: {deduction: 3}}"
    course.write("hw.adjustments.yaml", adjustments)
    course.grade("--student", "ann")
    assert course.column("total") == {"ann": "14", "bob": "11"}


@pytest.mark.parametrize(
    ("teams", "complaint"),
    [
        ("username,team\nanne,A", "teams.csv:2: anne is not one student"),
        ("username,team\nann,A\nann,B", "teams.csv:3: ann is already in A"),
        ("username,squad\nann,A", "a column called team"),
    ],
)
def test_a_mistake_in_the_list_of_teams_is_an_error(course, teams, complaint):
    course.write("teams.csv", teams)
    course.write("class/ann/vector_add.cu", "accepted")
    assert complaint in course.grade("--roster", course.write("roster.csv", TEAMS), status=2)


def test_canvass_export_of_groups_serves_as_the_list(course):
    header = "name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id"
    course.write(
        "teams.csv", f"{header}\nA,101,102,a,1,Red,5,\nB,102,103,b,1,Red,5,\nC,103,,c,1,,,"
    )
    rows = "Student,ID,SIS User ID,SIS Login ID,hw\nA,101,102,a,\nB,102,103,b,\nC,103,,c,\n"
    course.write("class/red_102_7_vector_add.cu", "accepted")
    course.grade("--gradebook", course.write("export.csv", rows))
    assert course.column("total") == {"a": "10", "b": "10", "c": "0"}
