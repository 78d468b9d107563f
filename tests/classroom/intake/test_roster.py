import pytest

from judge.classroom.intake.roster import read_roster
from judge.errors import UsageError

PLAIN = "username,name,email\nann,Zoë O’Neil,ann@example.edu\nbob,Bob Ray,rray@example.edu\n"  # noqa: RUF001


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace(",", ";").encode("cp1252"),
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
        PLAIN.replace("\n", "\r").replace(",", " , ").encode(),
        f"Students, spring 2027\n\n{PLAIN}".encode(),
        f"```\n{PLAIN}Total,,\n```\n".encode(),
        f"sep=;\n{PLAIN.replace(',', ';')}".encode(),
        PLAIN.replace("\n", "\n,,\n\n").encode(),
        PLAIN.replace("username,name,email", "User Name,NAME,E-mail").encode(),
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(course, saved):
    plain = read_roster(course.write("plain.csv", PLAIN))
    assert [(s.id, s.name[:3]) for s in plain] == [("ann", "Zoë"), ("bob", "Bob")]
    assert read_roster(course.write("saved.csv", saved)) == plain


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "is empty"),
        ("ann,Ann\nbob,Bob\n", "needs a column such as username"),
        ("username,name\nann,Ann\nAnn,Annie\n", "roster.csv:3: Ann is listed twice"),
        ("name,username\nLee, Ann,ann\n", "roster.csv:2: this row has more cells"),
        ('username,name\nann,"Ann\nbob,Bob\n', "is a quote left open"),
        ("PK\3\4 a workbook", "save it as CSV"),
    ],
)
def test_a_doubtful_roster_is_refused(course, text, complaint):
    with pytest.raises(UsageError, match=complaint):
        read_roster(course.write("roster.csv", text))


def test_clones_are_matched_by_one_prefix(course, judged):
    roster = course.write("roster.csv", "username,role\nann,\nBob-2,student\ncy,\nprof,teacher\n")
    for name in ("cs-hw1-bob-2", "cs-hw1-mary-ann", "cs-hw1-cy"):
        course.write(f"class/{name}/vector_add.cu", "accepted")
    course.write("hw.yaml", "missing: zero\nproblems: [vector_add]")
    assert "cs-hw1-mary-ann: not on roster" in course.grade("--roster", roster)
    # Ann is not zeroed: the folder that fits nobody may be hers.
    assert course.column("total") == {"ann": "", "Bob-2": "10", "cs-hw1-mary-ann": "10", "cy": "10"}


def test_a_name_that_fits_two_students_fits_neither(course, judged):
    roster = course.write("roster.csv", 'id,name\n1,Li Wei\n2,Wei Li\n3,"Ray, Bob"\n')
    for name in ("Li Wei", "bob_ray"):
        course.write(f"class/{name}/vector_add.cu", "accepted")
    course.grade("--roster", roster)
    assert course.column("total") == {"1": "", "2": "", "3": "10", "Li Wei": "10"}


def test_two_submissions_of_one_student_wait_for_the_instructor(course, judged):
    for name in ("bob", "rray"):
        course.write(f"class/{name}/vector_add.cu", "accepted")
    course.grade("--roster", course.write("roster.csv", PLAIN))
    assert course.column("vector_add_verdict") == {"ann": "missing", "bob": "ambiguous"}
