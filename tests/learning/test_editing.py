import dataclasses
import shutil

import numpy as np
import pytest

from judge.errors import UsageError
from judge.learning import editing
from judge.learning.editing import ConflictError, open_document, save_document
from judge.learning.values import example_text, larger_example_text, typed_case
from judge.problem.catalogue import find_problem, find_problems
from judge.problem.solution_files import default_file


@pytest.fixture
def problem(tmp_path):
    original = find_problem("relu")
    return dataclasses.replace(original, folder=shutil.copytree(original.folder, tmp_path / "relu"))


def save(problem, text):
    return save_document(problem, "cuda", text, open_document(problem, "cuda").revision)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
def test_a_file_from_windows_keeps_its_text_and_line_endings(problem, encoding):
    file = problem.folder / "solution.cu"
    file.write_bytes("// 把每个元素加起来\r\nint x;\r\n".encode(encoding))
    saved = save(problem, open_document(problem, "cuda").text + "int y;\n")
    assert file.read_bytes() == "// 把每个元素加起来\r\nint x;\r\nint y;\r\n".encode()
    assert saved.revision == open_document(problem, "cuda").revision


@pytest.mark.parametrize(
    "text", ["", "é", "// 毛\n", "\ufeffa\x1a", "½ → 😀", "a\x0c\x1b[0m", "Ã©"]
)
def test_what_is_saved_is_what_is_read(problem, text):
    assert save(problem, text) == open_document(problem, "cuda")


def test_a_link_stays_a_link_and_the_file_keeps_its_permissions(problem, tmp_path):
    (real := tmp_path / "mine.cu").write_text("old")
    real.chmod(0o600)
    (problem.folder / "solution.cu").symlink_to(real)
    save(problem, "new")
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_starter_edited_in_place_is_the_file_for_both_the_editor_and_submit(problem):
    (starter := problem.folder / "starter.cu").write_text("my work")
    assert save(problem, "more work").path == default_file(problem) == starter
    assert editing.fresh_text(problem, "cuda") is None


def test_a_change_during_the_write_is_a_conflict(problem, monkeypatch):
    file, write = save(problem, "old").path, editing.write_atomically
    monkeypatch.setattr(
        editing, "write_atomically", lambda *a: (write(*a), file.write_text("theirs"))
    )
    with pytest.raises(ConflictError):
        save(problem, "mine")
    assert file.read_text() == "theirs"
    assert not list(problem.folder.glob(".*"))


@pytest.mark.parametrize("text", ["a\0b", "é" * 600_000], ids=["nul", "large"])
def test_a_text_that_could_not_be_read_back_is_refused(problem, text):
    file = save(problem, "old").path
    with pytest.raises(UsageError):
        save(problem, text)
    assert file.read_text() == "old"


def test_the_values_offered_for_editing_are_each_problems_example():
    for problem in find_problems([]):
        example, typed = typed_case(problem, []), typed_case(problem, [example_text(problem)])
        assert (typed.sizes, typed.scalars) == (example.sizes, example.scalars), problem.slug
        for name, values in example.inputs.items():
            assert np.array_equal(typed.inputs[name], values), problem.slug
        typed_case(problem, [larger_example_text(problem) or ""])
