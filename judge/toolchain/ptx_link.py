"""Joining the PTX of separately compiled files into the one module that the simulator reads."""

import re
from collections.abc import Sequence

_NAME = r"[A-Za-z_$][\w$]*"
# nvcc starts a line with these only at module scope.
_VARIABLE = re.compile(
    rf"^(?:\.(visible|extern|weak|common) )?\.(global|const|shared) [^=;\[]*?({_NAME}) *[\[=;].*$",
    re.M,
)
_PRIVATE_FUNCTION = re.compile(rf"^\.func\s+(?:\([^)]*\)\s*)?({_NAME})", re.M)
_FILE_NUMBER = re.compile(r"(^\s*\.(?:file|loc)\s+|, inlined_at )(\d+)", re.M)
_WORD = re.compile(rf'"[^"\n]*"|(?<![\w$.%]){_NAME}')


def link_ptx(modules: Sequence[str]) -> str:
    """nvlink has linked these already, so every name is known to have one definition."""
    if len(modules) == 1:
        return modules[0]
    apart, files, private = [], 0, set[str]()
    for number, module in enumerate(modules):
        own = _private_names(module)
        apart.append(_renamed(module, {name: f"{name}${number}" for name in own & private}, files))
        private |= own
        files += max((int(found[2]) for found in _FILE_NUMBER.finditer(module)), default=0)
    joined = "\n".join(apart)
    defined = {name for linkage, _, name in _VARIABLE.findall(joined) if linkage != "extern"}
    seen = set()

    def once(variable: re.Match[str]) -> str:
        linkage, _, name = variable.groups()
        if name in seen or (linkage == "extern" and name in defined):
            return ""
        seen.add(name)
        return variable[0]

    return _VARIABLE.sub(once, joined)


def _private_names(module: str) -> set[str]:
    """Each module has its own `$str` and the like, and its own view of dynamic shared memory."""
    return set(_PRIVATE_FUNCTION.findall(module)) | {
        name
        for linkage, space, name in _VARIABLE.findall(module)
        if not linkage or (linkage, space) == ("extern", "shared")
    }


def _renamed(module: str, names: dict[str, str], files_before: int) -> str:
    module = _FILE_NUMBER.sub(lambda found: f"{found[1]}{int(found[2]) + files_before}", module)
    return _WORD.sub(lambda word: names.get(word[0], word[0]), module)
