"""Choosing a device, with a driver that only describes a GPU."""

import dataclasses

import pytest

from judge import JudgeError, UsageError
from judge.runner import gpus
from judge.runner.targets import choose_backend, choose_targets
from judge.toolchain import nvcc
from judge.toolchain.languages import PythonLanguage


@pytest.fixture(autouse=True)
def cuda_13(monkeypatch):
    toolkit = dataclasses.replace(nvcc.find_toolkit(), version="13.0.1", architectures=(75, 80, 90))
    monkeypatch.setattr(nvcc, "_probe", lambda *_: toolkit)


@pytest.mark.parametrize(
    ("machine", "said"),
    [
        ({"driver": 12040}, "driver runs only CUDA 12.*or a CUDA 12 toolkit"),
        ({"architecture": 61, "driver": 12040}, r"\(sm_61\) is too old.*CUDA 12 toolkit\.$"),
        ({"architecture": 70}, r"\(sm_70\) is too old"),
        ({"init": 803}, "cuInit returned 803, CUDA_ERROR_FAKE.*restart"),
        ({"init": 999}, "cuInit returned 999.*nvidia-smi"),
    ],
)
def test_auto_says_why_it_left_the_gpu_and_cuda_is_an_error(fake_driver, machine, said):
    fake_driver(**machine)
    targets = choose_targets("auto")
    (note,) = targets.notes
    assert targets.main.backend.device.kind == "sim" and "\n" not in note.message
    with pytest.raises(JudgeError, match=said) as refused:
        choose_targets("cuda").main.versions()
    assert note.message == f"The GPU was not used. {refused.value}"
    with pytest.raises(JudgeError, match="cannot run PyCUDA") as no_simulator:
        choose_targets("auto", PythonLanguage("pycuda"))
    assert str(refused.value) in str(no_simulator.value)


@pytest.mark.parametrize(
    ("machine", "kind"), [({"architecture": 75}, "cuda"), ({"init": 100}, "sim")]
)
def test_a_gpu_that_suits_or_is_hidden_needs_no_note(fake_driver, machine, kind):
    fake_driver(**machine)
    targets = choose_targets("auto")
    assert (targets.main.backend.device.kind, targets.notes) == (kind, ())


def test_a_missing_driver_library_matters_only_with_an_nvidia_gpu(tmp_path, monkeypatch):
    (tmp_path / "libcuda.so.1").write_text("not a library")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    monkeypatch.setenv("CUDA_DEVICE_ORDER", str(tmp_path))  # so that no cached answer is used
    monkeypatch.setattr(gpus, "_device_nodes", lambda: ["/dev/dxg"])
    assert choose_targets("auto").notes == ()
    monkeypatch.setattr(gpus, "_device_nodes", lambda: ["/dev/nvidia0"])
    assert "libcuda.so.1" in choose_targets("auto").notes[0].message


@pytest.mark.parametrize("device", ["auto", "cuda"])
@pytest.mark.parametrize("index", [1, -1])
def test_a_gpu_that_is_not_there_is_bad_usage(fake_driver, device, index):
    fake_driver()
    with pytest.raises(UsageError, match=f"no GPU {index}"):
        choose_backend(device, index)


@pytest.mark.parametrize(("mode", "exclusive"), [(0, False), (3, True)])
def test_the_compute_mode_is_read(fake_driver, mode, exclusive):
    fake_driver(mode=mode)
    assert choose_backend("auto").gpu.exclusive is exclusive
