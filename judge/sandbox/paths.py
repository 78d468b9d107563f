"""The files that a compiler, Python and a GPU's driver need to read."""

import functools
import glob
import os
import sys
from collections.abc import Sequence
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
EXTRA_READABLE = "JUDGE_READABLE"

# Not all of /usr or /etc: courses are kept in /usr/src and /usr/share, and secrets in /etc.
_SYSTEM = (
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include /usr/local/lib "
    "/usr/local/lib64 /usr/local/include /nix/store /etc/ld.so.cache /etc/localtime "
    "/proc/cpuinfo /proc/meminfo /proc/stat /proc/filesystems /sys/devices/system/cpu "
    "/sys/kernel/mm"
)
_INSTALLED = ("bin", "lib", "lib64", "libexec", "include", "nvvm", "targets", "*-linux-gnu")
_DRIVER_FACTS = (
    "/proc/driver /proc/devices /proc/modules /proc/misc /proc/version /proc/cmdline /proc/sys "
    "/proc/bus/pci /proc/uptime /proc/loadavg /proc/swaps /sys/bus /sys/class /sys/dev "
    "/sys/devices /sys/module /sys/fs/cgroup /sys/firmware/devicetree /etc/nvidia "
    "/usr/share/nvidia /usr/local/nvidia /run/nvidia /run/opengl-driver /usr/local/musa"
)
_DEVICE_NODES = ("nvidia*", "dxg", "dri", "nvmap", "nvgpu", "nvhost*", "mtgpu*")


def system_paths() -> list[Path]:
    """The system's programs and libraries, and whatever the user has added."""
    return [*map(Path, _SYSTEM.split()), *_listed(EXTRA_READABLE)]


def python_paths() -> tuple[Path, ...]:
    """The standard library, the judge's own code, and the libraries that they load."""
    standard = Path(os.__file__).parent
    return (PACKAGE, standard, Path(sys.base_prefix, "lib"), *library_folders())


def driver_paths() -> tuple[Path, ...]:
    """What a GPU's driver reads. No other process's folder in /proc is among them."""
    return tuple(map(Path, _DRIVER_FACTS.split()))


def launcher_paths(launcher: Sequence[str]) -> tuple[Path, ...]:
    """Where compute-sanitizer keeps the libraries that it loads into the worker."""
    if not launcher:
        return ()
    folder = Path(launcher[0]).resolve().parent  # in most toolkits, the launcher is a script
    return (folder, folder.parent / "compute-sanitizer", *installed_under(folder.parent))


def device_nodes() -> tuple[Path, ...]:
    return tuple(Path(node) for name in _DEVICE_NODES for node in glob.glob(f"/dev/{name}"))


@functools.cache
def installed_under(prefix: Path) -> list[Path]:
    """The folders for programs, libraries and headers in an installation such as /usr."""
    return [path for pattern in _INSTALLED for path in prefix.glob(pattern)]


def library_folders() -> list[Path]:
    """Where the loader looks, apart from the system's own folders."""
    return [*_configured_library_folders(), *_listed("LD_LIBRARY_PATH")]


@functools.cache
def _configured_library_folders() -> list[Path]:
    files = ["/etc/ld.so.conf", *glob.glob("/etc/ld.so.conf.d/*.conf")]
    texts = (Path(file).read_text(errors="replace") for file in files if os.access(file, os.R_OK))
    lines = (line.partition("#")[0].strip() for text in texts for line in text.splitlines())
    return [Path(line) for line in lines if line.startswith("/")]


def _listed(variable: str) -> list[Path]:
    """Relative entries are left out: an empty one would mean the judge's working folder."""
    return [Path(entry) for entry in os.environ.get(variable, "").split(":") if entry[:1] == "/"]
