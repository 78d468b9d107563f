"""What a Triton submission leaves in its folder of kernels."""

import os
from types import SimpleNamespace

from judge.grading.compile import triton_kernels
from judge.grading.compile.triton_kernels import kernel_folder


def builds_of(text, gpu="H100"):
    main = SimpleNamespace(versions=dict, backend=SimpleNamespace(device=gpu))
    source, problem = SimpleNamespace(digest=text), SimpleNamespace(digest="vector_add")
    return SimpleNamespace(source=source, problem=problem, targets=SimpleNamespace(main=main))


def found_by(builds):
    with kernel_folder(builds) as folder:
        return {str(path.relative_to(folder)) for path in folder.rglob("*")}


def test_only_the_same_text_on_the_same_gpu_gets_its_plain_files_back(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE", str(tmp_path))
    with kernel_folder(builds_of("mine")) as folder:
        (folder / "build/deeper").mkdir(parents=True)
        (folder / "build/kernel.cubin").write_text("code")
        (folder / "build/link").symlink_to(__file__)
        (folder / "linked").symlink_to(os.path.dirname(__file__))
        os.mkfifo(folder / "build/pipe")
    assert found_by(builds_of("mine")) == {"build", "build/kernel.cubin"}
    assert found_by(builds_of("yours")) == found_by(builds_of("mine", "T4")) == set()


def test_a_build_is_kept_whole_or_not_at_all(tmp_path, monkeypatch):
    monkeypatch.setenv("JUDGE_CACHE", str(tmp_path))
    monkeypatch.setattr(triton_kernels, "_MOST_BYTES", 10)
    with kernel_folder(builds_of("large")) as folder:
        (folder / "build").mkdir()
        for name in "abc":
            (folder / "build" / name).write_text("code")
    assert found_by(builds_of("large")) == set()
