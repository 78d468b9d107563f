import fcntl
import os

import pytest

from judge.runner.shared_memory import SharedMemory


def test_the_size_is_sealed_on_a_python_without_the_constants(monkeypatch):
    for module in (os, fcntl):
        for name in dir(module):
            if name.startswith(("memfd_", "MFD_")) or "SEAL" in name:
                monkeypatch.delattr(module, name)
    memory = SharedMemory(8192)
    with open(memory.descriptor, "rb", closefd=False) as file:
        assert len(file.read()) == 8192
        assert not os.get_inheritable(file.fileno())
        for size in (4096, 16384):
            with pytest.raises(PermissionError):
                os.ftruncate(file.fileno(), size)
