import pytest

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (55),Homework 10 (56),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,(read only)
"Lee, Ann",101,007,alee,A,,17.50,87.5
"Lee, Ann",102,008,alee2,A,3.00,,
"Ray, Bob",103,009,bray,A,4.00,,
"Wu, Cy",104,010,cwu,A,EX,,
"Student, Test",999,,abc,A,,,
"""
MOODLE = """\
Identifier;Full name;Email address;Status;Grade;Maximum Grade;Last modified (submission)
Participant 7;Ann Lee;ann@example.edu;Submitted;;10,00;Monday, 1 March 2027, 11:58 PM
Participant 8;Bob Ray;bob@example.edu;Submitted;;10,00;Tuesday, 2 March 2027, 12:10 AM
Participant 9;Cy Wu;cy@example.edu;No submission;;10,00;-
"""
MOODLE_FILES = {
    f"{label}_assignsubmission_file/vector_add.cu": "accepted"
    for label in ("Lee Ann_7", "Robert Ray_8")
}

pytestmark = pytest.mark.usefixtures("judged")


def test_canvas_gets_its_own_file_back_with_one_column_filled(course):
    files = {
        "leeann_101_1_vector_add.cu": "accepted",
        "leeann_102_2_vector_add.cu": "race",
        "raybob_103_3_vector_add.cu": "unsupported",
        "wucy_104_4_vector_add.cu": "accepted",
        "raybob_105_5_vector_add.cu": "accepted",
    }
    course.zip("class.zip", files)
    export = course.write("export.csv", CANVAS)
    said = course.grade("--gradebook", export, "--allow-lower", submissions="class.zip", status=3)
    assert "raybob_105: gradebook. The export has no single row" in said
    expected = (
        CANVAS.replace("alee,A,", "alee,A,10.00").replace("3.00", "0.00").replace("    P", "P")
    )
    assert (course.out / "gradebook.csv").read_text() == expected
    assert export.read_text() == CANVAS


def test_moodles_worksheet_gives_the_times_and_keeps_its_decimal_commas(course):
    late = "timezone: Europe/Berlin\ndeadline: 2027-03-01\nlate: {penalty: 25%}"
    course.write("hw.yaml", f"{late}\nproblems: [vector_add]")
    course.zip("class.zip", MOODLE_FILES)
    course.grade("--gradebook", course.write("export.csv", MOODLE), submissions="class.zip")
    assert [row["Grade"] for row in course.table("gradebook.csv", delimiter=";")] == [
        "10,00",
        "7,50",
        "",
    ]
    assert course.column("time_source")["bob@example.edu"] == "roster"


def test_a_moodle_teams_number_is_not_taken_for_a_participants(course):
    course.zip(
        "class.zip", {**MOODLE_FILES, "Team C_9_assignsubmission_file/vector_add.cu": "race"}
    )
    said = course.grade("--gradebook", course.write("export.csv", MOODLE), submissions="class.zip")
    assert "Team C_9: not on roster" in said
    assert course.column("total")["cy@example.edu"] == ""


def test_a_translated_worksheet_needs_only_its_column_named(course):
    text = "Identifiant,Nom complet,Note\nParticipant 8,Bob,\nParticipant 9,Cy,\n"
    course.zip("class.zip", MOODLE_FILES)
    options = ["--gradebook", course.write("export.csv", text)]
    assert "--column" in course.grade(*options, submissions="class.zip", status=2)
    course.grade(*options, "--column", "note", submissions="class.zip")
    assert [row["Note"] for row in course.table("gradebook.csv")] == ["10.00", ""]


def test_a_roster_links_github_names_to_an_export(course):
    roster = course.write("roster.csv", "github_username,email\noctoann,Ann@example.edu\n")
    text = "First name,Last name,Email address,Assignment: Homework 1 (Real)\n"
    export = course.write("export.csv", f"{text}A,L,ann@example.edu,-\nA,X,ann@other.example,-\n")
    course.write("class/hw1-octoann/vector_add.cu", "accepted")
    course.grade("--roster", roster, "--gradebook", export)
    assert [[*row.values()][-1] for row in course.table("gradebook.csv")] == ["10.00", "-"]


def test_other_points_than_the_assignments_stop_it_before_any_judging(course, judged):
    course.write("class/alee/vector_add.cu", "accepted")
    options = ["--gradebook", course.write("export.csv", CANVAS), "--column", "Homework 10"]
    assert "graded out of 20.00" in course.grade(*options, status=2)
    assert judged == []


def test_one_students_number_may_be_anothers_canvas_id(course):
    text = "Student,ID,SIS User ID,Homework 1\nAnn,101,102,\nBob,102,101,\n"
    course.zip("class.zip", {"a_101_1_vector_add.cu": "accepted", "b_102_2_vector_add.cu": "race"})
    course.grade("--gradebook", course.write("export.csv", text), submissions="class.zip")
    assert [row["Homework 1"] for row in course.table("gradebook.csv")] == ["10.00", "0.00"]


WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Last modified (submission)
Participant 7,Ann Lee,ann@example.edu,Submitted for grading - 5 days late,,"{late}"
Participant 8,Bob Ray,bob@example.edu,"Submitted for grading - Graded - {extension}",,"{late}"
""".format(
    late="Saturday, 6 March 2027, 10:00 PM",
    extension="Extension granted until: Friday, 5 March 2027, 11:59 PM",
)


@pytest.mark.parametrize(
    "roster",
    [
        None,
        "username,email\nalee,ann@example.edu\nbray,bob@example.edu",
        'username,name\nalee,"Lee, Ann"\nbray,"Ray, Bob"',
        "username,name\nsomeone,Someone Else",
    ],
)
def test_moodles_times_and_extensions_count_with_any_roster(course, roster):
    late = "timezone: UTC\ndeadline: 2027-03-01\nlate: {penalty: 10%, per: day}"
    course.write("hw.yaml", f"{late}\nproblems: [vector_add]")
    for label in ("Ann Lee_7", "Bob Ray_8"):
        course.write(f"class/{label}_assignsubmission_file/vector_add.cu", "accepted")
    options = ["--roster", course.write("roster.csv", roster)] if roster else []
    course.grade("--gradebook", course.write("export.csv", WORKSHEET), *options)
    assert [row["Grade"] for row in course.table("gradebook.csv")] == ["5.00", "9.00"]


def test_a_student_whom_the_gradebook_excuses_is_not_in_the_mean(course):
    course.write("hw.yaml", "title: Homework 1\nmissing: zero\nproblems: [vector_add]")
    course.write("class/ann/vector_add.cu", "accepted")
    export = course.write("export.csv", "Student,ID,Login,Homework 1\nAnn,1,ann,\nCy,2,cy,EX\n")
    assert "1 of 2 students have a grade, 1 excused" in course.grade("--gradebook", export)
    assert course.column("status") == {"ann": "graded", "cy": "excused"}
    assert "<b>10</b>mean" in (course.out / "report.html").read_text()


@pytest.mark.parametrize(
    ("header", "cell"), [("Student,ID,Homework 1", "EX"), ("Full name,ID number,Homework 1", "")]
)
def test_an_excusal_is_written_only_for_canvas(course, header, cell):
    course.write("class/Ann/vector_add.cu", "race")
    course.write("hw.adjustments.yaml", "students: {Ann: {excused: yes}}")
    said = course.grade("--gradebook", course.write("export.csv", f"{header}\nAnn,1,\n"))
    assert course.table("gradebook.csv")[0]["Homework 1"] == cell
    assert ("Exclude the grade by hand" in said) == (not cell)
