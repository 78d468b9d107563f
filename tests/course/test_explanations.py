from tests.course.hosted import solution

OPEN = "release: now\nproblems: {relu: 10, row_max: 10}\n"


def test_students_get_only_built_in_answers_once_solved_and_if_allowed(new_course):
    course = new_course().create(hw1=OPEN, exam=OPEN + "explain: false\n")
    course.write("assignments/solutions/row_max/explanation.md", "## baseline.cu\n\nPRIVATE\n")
    prof, ann = course.start().join("prof", "ann")

    def sees(person, assignment, slug):
        at = f"/assignments/{assignment}/problems/{slug}/"
        is_shown = "Step 1: baseline.cu" in person.ask("GET", f"{at}explanation/?force").text
        if not is_shown:
            order = {"kind": "compare", "step": "baseline.cu"}
            assert person.ask("POST", f"{at}tasks/", json=order).status_code == 404
        return is_shown

    assert not sees(ann, "hw1", "relu")
    for assignment, slug in (("hw1", "relu"), ("hw1", "row_max"), ("exam", "relu")):
        at = f"/assignments/{assignment}/problems/{slug}/"
        ann.save(at, solution(f"{slug}/accepted/baseline.cu"))
        assert "Accepted" in ann.task(at, kind="submit")[1]["html"]
        assert sees(ann, assignment, slug) == ((assignment, slug) == ("hw1", "relu"))
    assert sees(prof, "hw1", "row_max")
    _, state = ann.task("/assignments/hw1/problems/relu/", kind="compare", step="baseline.cu")
    assert "Yours" in state["html"]
