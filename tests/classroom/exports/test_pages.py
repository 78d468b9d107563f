import re
from html.parser import HTMLParser

import pytest

from judge.classroom.exports import similarity
from judge.problem.catalogue import find_problem, solutions_folder

SOFTMAX = find_problem("softmax")
HOSTILE = '=HYPERLINK("x")<script>alert(1)</script>\x1b[2J'

pytestmark = pytest.mark.usefixtures("judged")


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(path.read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.text += " "

    def handle_data(self, data):
        self.text += data

    def section(self, title, following):
        return " ".join(self.text.rpartition(title)[2].partition(following)[0].split())


def test_names_and_output_stay_text_everywhere(course):
    roster = course.write("roster.csv", f"id,name,Homework 1\n../../ann,{HOSTILE},\n@bob,+1+1,\n")
    course.write("class/@bob/vector_add.cu", f"unsupported {HOSTILE}")
    course.write("class/<img src=x>\n::error::\x1b[2J/x.cu", "accepted")
    said = course.grade("--gradebook", roster, status=3)
    assert "\x1b" not in said
    assert not re.search(r"^\s*::", said, re.M)
    for name in ("grades.csv", "gradebook.csv"):
        cells = [cell for row in course.table(name) for cell in row.values()]
        assert "'+1+1" in cells
        assert not any(cell.startswith(tuple("=+-@")) or "\x1b" in cell for cell in cells)
    pages = [Page(path) for path in course.folder.rglob("*.html")]
    assert len(pages) == len(list(course.out.rglob("*.html"))) == 4
    assert not any(page.tags & {"script", "img"} for page in pages)
    assert "<script>alert(1)</script>" in Page(course.out / "feedback/@bob.html").text


def test_ids_that_make_the_same_file_name_keep_their_own_pages(course):
    for student in ("a b", "a_b", "A?b"):
        course.write(f"class/{student}/vector_add.cu", "accepted")
    course.grade()
    assert len({path.name.casefold() for path in (course.out / "feedback").iterdir()}) == 3


def test_the_report_has_the_distribution_the_failures_and_the_ranking(course):
    course.write("hw.yaml", "problems: {softmax: {points: 10, speed: 5}}")
    answers = {"a": "accepted", "b": "accepted online", "c": "too_slow", "d": "race", "e": "race"}
    for student, answer in answers.items():
        course.write(f"class/{student}/softmax.cu", answer)
    course.grade()
    page = Page(course.out / "report.html")
    bars = re.findall(r"(\d+) \d+%\+", page.section("Scores", "Verdicts"))
    assert "".join(bars) == "2000010002"
    assert re.search("2 softmax race .* 1 softmax too slow", page.section("Most common", "Speed"))
    assert re.search("1 b online .* 2 a pass .* 3 c too slow", page.section("ranking", "Students"))


def test_a_disguised_copy_is_found_and_shared_starter_code_is_not(course):
    pytest.importorskip("copydetect", reason="the similarity extra is not installed")
    for name in ("problem.yaml", "reference.py"):
        course.write(f"softmax/{name}", (SOFTMAX.folder / name).read_text())
    texts = {path.stem: path.read_text() for path in solutions_folder(SOFTMAX).glob("*/*.cu")}
    starter, online = texts["one_block"], texts["online"]
    other = (solutions_folder(SOFTMAX).parent / "matrix_multiplication/accepted").joinpath
    course.write("softmax/starter.cu", starter)
    course.write("softmax/solutions/accepted/model.cu", online)
    tiles = other("thread_tiles.cu").read_text()
    answers = {
        "ann": tiles,
        "bob": re.sub(r"//.*", "// mine", tiles).replace("row", "y").replace("    ", "\t"),
        "cy": online.replace("input", "xs"),
        "di": starter + other("baseline.cu").read_text(),
        "ed": starter + texts["no_max_subtracted"],
    }
    for student, text in answers.items():
        course.write(f"class/{student}/softmax.cu", f"// accepted\n{text}")
    course.write("hw.yaml", "problems: [softmax]")
    course.grade("--similarity")
    found = Page(course.out / "report.html").section("No grade depends on this.", "Students")
    assert set(re.findall(r"% (\w+) (\w+|the model answer \S+) \d", found)) == {
        ("ann", "bob"),
        ("cy", "the model answer accepted/model.cu"),
    }
    assert set(course.column("total").values()) == {"10"}


def test_grading_works_without_the_similarity_library_and_says_so(course, monkeypatch):
    monkeypatch.setattr(similarity, "is_available", lambda: False)
    course.write("class/ann/vector_add.cu", "accepted")
    assert ".[similarity]" in course.grade("--similarity")
    assert ".[similarity]" in Page(course.out / "report.html").text


def test_the_report_can_be_shown_for_one_section(course):
    rows = ["ann,Lab 1", "bob,Lab 1 and Lab 2", "cy,Lab 2", "di,Lab 2", "ed,Systems and Networks"]
    roster = course.write("roster.csv", "\n".join(["username,section", *rows]))
    for student in ("ann", "bob", "cy", "di", "ed"):
        course.write(f"class/{student}/vector_add.cu", "race" if student == "cy" else "accepted")
    course.grade("--roster", roster)
    links = re.findall(r'href="(sections/[^"]+)"', (course.out / "report.html").read_text())
    assert links == [f"sections/{n}.html" for n in ("Lab_1", "Lab_2", "Systems_and_Networks")]
    page = Page(course.out / links[1])
    assert re.search(r"3\s*students.*6\.7\s*mean", page.text, re.S)
    assert re.findall(r"\b(ann|bob|cy|di|ed)\b", page.section("Students", "$")) == [
        "bob",
        "cy",
        "di",
    ]
    assert 'href="../feedback/cy.html"' in (course.out / links[1]).read_text()
