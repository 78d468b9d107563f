import os
from pathlib import Path

import pytest

from judge.sandbox import landlock
from judge.sandbox.policy import Access, Policy, sandbox_spec


@pytest.mark.parametrize(("file_system", "held"), [("9p", True), ("ext4", False)])
def test_a_folder_on_a_windows_drive_stays_open(tmp_path, monkeypatch, request, file_system, held):
    device = tmp_path.stat().st_dev
    (mounts := tmp_path / "mountinfo").write_text(
        f"131 79 {os.major(device)}:{os.minor(device)} / /mnt/c rw,noatime - {file_system} C: rw\n"
    )
    monkeypatch.setattr(landlock, "_MOUNTS", mounts)
    landlock._9p_devices.cache_clear()
    request.addfinalizer(landlock._9p_devices.cache_clear)

    def is_open():
        return tmp_path in [link.resolve() for link in Path("/proc/self/fd").iterdir()]

    with sandbox_spec(Policy(tmp_path, Access())):
        assert is_open() == held
    assert not is_open()
