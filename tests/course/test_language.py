from tests.course.hosted import solution

CHINESE = {"Accept-Language": "fr, zh-CN;q=0.9, en;q=0.8"}


def test_each_visitor_gets_their_own_language_and_the_record_stays_english(new_course):
    course = new_course().create(hw1="release: now\nproblems: {vector_add: 10}\n")
    prof, ann = course.start().join("prof", "ann")
    at = "/assignments/hw1/problems/vector_add/"
    ann.save(at, solution("vector_add/memory_error/no_bounds_check.cu"))
    ann.session.headers.update(CHINESE)
    assert "线程块 0" in ann.task(at, kind="run")[1]["html"]  # a worker words this one
    assert "内存错误" in ann.task(at, kind="submit")[1]["html"]
    assert "向量加法" in ann.get("/assignments/hw1/").text
    assert "Vector addition" in prof.get("/assignments/hw1/").text
    assert "Memory error" in prof.get("/submissions/1/").text
    assert not [row for row in course.query("SELECT brief FROM course_job") if "线程" in row[0]]

    change = {"action": "password", "old_password": "wrong"}
    assert "旧密码" in ann.post("/account/", **change).text
