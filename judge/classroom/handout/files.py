"""Sets of files that are built in memory, and then written all together."""

import io
import os
import re
import shlex
import tempfile
import zipfile
from collections.abc import Collection
from pathlib import Path

import jinja2

from judge.errors import UsageError

Files = dict[str, bytes]  # by relative path


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files: Files, executables: Collection[str] = ()) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name in executables else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def markdown_text(text: str) -> str:
    """The text on one line, escaped so that Markdown shows it as it is."""
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", " ".join(text.split()))


def render(template: Path, **values: object) -> bytes:
    # Jinja's usual `{{ }}` also appears in workflows of GitHub Actions.
    environment = jinja2.Environment(
        variable_start_string="@{",
        variable_end_string="}@",
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"shell": shlex.quote, "markdown": markdown_text}
    return environment.from_string(template.read_text("utf-8")).render(values).encode()


def require_new_folder(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise UsageError(f"{out} exists and is not an empty folder; name a new folder.")


def write_new_folder(out: Path, files: Files) -> None:
    """If any file cannot be written, `out` gets none of them."""
    out = out.resolve()
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".judge-", dir=out.parent) as draft:
            write_files(Path(draft), files)
            out.mkdir(exist_ok=True)  # it is not replaced, because a shell may be inside it
            for name in os.listdir(draft):
                os.rename(Path(draft, name), out / name)
    except OSError as error:
        raise UsageError(
            f"Cannot write {out}: {(error.strerror or str(error)).lower()}."
        ) from error


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
