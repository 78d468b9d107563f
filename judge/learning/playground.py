"""The folder of a workspace that holds whole programs, each with its own main."""

import os
from pathlib import Path

from judge.errors import UsageError
from judge.files.suffixes import LANGUAGES
from judge.files.text import read_text
from judge.i18n import _
from judge.learning import editing
from judge.learning.backups import Backup, Backups
from judge.learning.workspace import state_folder

_FIRST_FILES = ("main.cu", "main.mu")
_BACKUPS = ".playground"  # no problem can have this name
_STARTER = """\
#include <cstdio>
#include <cuda_runtime.h>

__global__ void squares(int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * i;
}

int main() {
    const int n = 40;
    int host[n];
    int* device;
    cudaMalloc(&device, sizeof host);
    squares<<<2, 32>>>(device, n);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(device);
    for (int value : host) printf("%d ", value);
    printf("\\n");
}
"""


def language_of(name: str) -> str | None:
    language = LANGUAGES.get(Path(name).suffix.lower())
    return None if language == "python" else language


def _is_source(name: str) -> bool:
    is_plain = Path(name).name == name and name.isprintable() and len(name.encode()) < 256
    return is_plain and language_of(name) is not None


def starter(name: str) -> str:
    return _STARTER.replace("cuda", language_of(name) or "cuda")


class Playground:
    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / "playground"
        self._backups = Backups(state_folder(workspace))

    def names(self) -> list[str]:
        """The two first files are offered even before they exist."""
        saved = (path.name for path in self.folder.glob("*") if path.is_file())
        return [*_FIRST_FILES, *sorted(set(filter(_is_source, saved)) - set(_FIRST_FILES))]

    def document(self, name: str) -> editing.Document:
        if not _is_source(name):
            raise UsageError(
                _("The playground cannot open {name}: it takes .cu and .mu files.", name=name)
            )
        if os.path.lexists(path := self.folder / name):
            return editing.Document(path, read_text(path), True)
        return editing.Document(path, starter(name), False)

    def save(self, name: str, text: str, revision: str) -> editing.Document:
        return editing.save_over(lambda: self.document(name), text, revision)

    def saved_file(self, name: str) -> Path:
        if not (document := self.document(name)).exists:
            self.save(name, document.text, document.revision)
        return document.path

    def back_up(self, name: str, text: str, reason: str) -> None:
        self._backups.keep(_BACKUPS, language_of(name) or "cuda", text, reason)

    def backups(self) -> list[Backup]:
        return self._backups.of(_BACKUPS)
