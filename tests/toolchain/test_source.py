"""Which headers become part of a submission."""

import pytest

from judge.toolchain.source import Source


@pytest.fixture
def project(tmp_path):
    for folder in ("course/include", "course/week/easy", "course/other"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "course/include/checks.h").write_text("// shared\n")
    (tmp_path / "course/week/easy/add.mu").write_text('#include "checks.h"\n')
    return tmp_path / "course"


def headers(project, **options):
    source = Source.load(project / "week/easy/add.mu", **options)
    return [text for name, text in source.texts.items() if name != source.main]


def test_a_projects_include_folder_is_searched_by_default(project):
    assert headers(project) == headers(project, within=project) == ["// shared\n"]
    assert Source.load(project / "week/easy/add.mu").include_folders == ("include",)


def test_a_header_beside_the_file_or_in_a_named_folder_wins(project):
    (project / "other/checks.h").write_text("// named\n")
    assert headers(project, include=[project / "other"]) == ["// named\n"]
    (project / "week/easy/checks.h").write_text("// beside\n")
    assert headers(project) == ["// beside\n"]
    assert Source.load(project / "week/easy/add.mu").main == "solution.cu"


def test_an_include_folder_outside_a_students_own_is_not_searched(project):
    assert headers(project, within=project / "week") == []


def test_a_toolkits_include_folder_is_left_to_the_compiler(project):
    (project / "include/cuda_runtime.h").touch()
    assert headers(project) == []
