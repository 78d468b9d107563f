import pytest

from tests.course.hosted import Course
from tests.web.conftest import browser, context  # noqa: F401


@pytest.fixture
def new_course(tmp_path):
    """Makes courses, with these keys in server.yaml, and stops their servers afterwards."""
    made = []

    def make(**server):
        made.append(Course(tmp_path / f"course {len(made)}", **server))
        return made[-1]

    yield make
    for course in made:
        course.stop()
        assert not course.log.exists() or "Traceback" not in course.log.read_text()
