"""Running nvcc's own steps with the host's front end beside the device's.

nvcc runs one after the other, and each takes over a third of a small build. The second reads only a
module id from the first, and can work that out itself.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.sandbox.process import run_tool

USE_NVCC = 99  # the script's status when only nvcc itself can say what went wrong
_SETTING = re.compile(r"(PATH|LD_LIBRARY_PATH|CICC_PATH|NVVMIR_LIBRARY_DIR)=(.*)")
_MODULE_ID = re.compile(r'--module_id_file_name "([^"]+)"')
_ORDER = re.compile(r"-E cudafe\+\+ -E cicc ptxas fatbinary -c -shared")


def side_by_side(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], products: Path
) -> list[str] | None:
    """A command with the same products and messages, or None if nvcc's steps are not the usual."""
    listed = run_tool([*command, "--dryrun"], cwd=folder, env=environment)
    lines = listed.output.splitlines()
    if listed.status != 0 or not all(line.startswith("#$ ") for line in lines):
        return None
    settings = [found for line in lines if (found := _SETTING.fullmatch(line[3:]))]
    steps = [line[3:] for line in lines if not re.match(r"#\$ (\w+=|rm )", line)]
    if not _ORDER.fullmatch(" ".join(map(_kind, steps))):
        return None
    host, device, last = steps[:2], steps[2:6], steps[6:]
    if "--gen_module_id_file" not in host[1] or not (module := _MODULE_ID.search(device[1])):
        return None
    own_id, log = shlex.quote(f"{module[1]}.device"), shlex.quote(str(products / "device.log"))
    device[1] = device[1].replace(module[0], f"--gen_module_id_file --module_id_file_name {own_id}")
    script = [
        *(f"export {found[1]}={shlex.quote(found[2])}" for found in settings),
        f"({' && '.join(device)}) >{log} 2>&1 &",
        # An ordinary error in the source. nvcc would stop here too, and say no more.
        f"{' && '.join(host)} || {{ [ $? -le 2 ] && exit 1; exit {USE_NVCC}; }}",
        f"wait $! || exit {USE_NVCC}",
        f"read -r one <{shlex.quote(module[1])}; read -r other <{own_id}",
        f'[ -n "$one" ] && [ "$one" = "$other" ] || exit {USE_NVCC}',
        f"""while IFS= read -r line; do printf '%s\\n' "$line"; done <{log}""",
        f"{' && '.join(last)} || exit {USE_NVCC}",
    ]
    return ["/bin/sh", "-c", "\n".join(script)]


def _kind(step: str) -> str:
    program, *words = step.split()
    name = Path(program.strip('"')).name
    if name in ("cudafe++", "cicc", "ptxas", "fatbinary"):
        return name
    return next((word for word in ("-E", "-c", "-shared") if word in words), name)
