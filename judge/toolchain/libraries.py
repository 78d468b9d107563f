"""Which libraries solve can reach, from the references in the host code's object files.

The code is compiled with one section for each function and variable. A section refers to another
when it calls it or takes its address, so function pointers and virtual functions are followed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from judge.toolchain.symbols import Symbols, host_library, list_references

_Graph = Mapping[str, Collection[str]]

_ROOT = re.compile(r"(judge_)?solve$|_Z5solve|\.(init_array|fini_array|ctors|dtors)")
_REGISTRATION = "cudaRegisterAll"  # nvcc's initialiser, which refers to every kernel
_LOOKUPS = {"dlsym", "dlvsym"}  # with these, code can reach any function by its name
_TEMPLATE_LIBRARY = re.compile(r"(?:\.text\.)?_ZZ?NK?(?:3(cub)|6(thrust))")
# CUB's block and warp primitives make no kernel. EmptyKernel only comes with its headers.
_LIBRARY_KERNEL = re.compile(r"_ZN(3cub|6thrust)(?!.*EmptyKernel)")
_LAUNCHER = re.compile(rf"__device_stub_{_LIBRARY_KERNEL.pattern}")
_SYMBOL = re.compile(r"^[0-9a-f]+ .{7} (\.\S+)\t[0-9a-f]+ (?:\.\w+ )?(\S+)$", re.M)
_RELOCATION = re.compile(r"^[0-9a-f]+ R_\w+ +([^\s+-]+)", re.M)


def libraries_present(symbols: Symbols, kernels: Iterable[str]) -> frozenset[str]:
    """Those that any part of the file uses. Most files use none, and need no closer look."""
    launched = (kernel for kernel in kernels if _LIBRARY_KERNEL.match(kernel))
    templates = ("thrust" if "6thrust" in kernel else "cub" for kernel in launched)
    return frozenset([*templates, *filter(None, map(host_library, symbols.needed))])


def libraries_reached(
    objects: Sequence[Path], present: frozenset[str], *, device_launches: bool
) -> frozenset[str]:
    """Of the libraries `present`, those that solve or a static initialiser can reach.

    With `device_launches`, a kernel may call CUB or Thrust, which the host code does not show.
    """
    graph = _references(objects)
    roots = list(filter(_ROOT.match, graph))
    # NVTX, which CUB and Thrust call, looks up only a profiler's functions.
    if _LOOKUPS & _reachable(graph, roots, stop=lambda name: "nvtx" in name):
        return present
    found = set(filter(None, map(host_library, _reachable(graph, roots))))
    launchers = list(filter(_LAUNCHER.search, graph))
    if device_launches or not launchers:
        return frozenset(found | (present & {"cub", "thrust"}))
    # Thrust is built on CUB, so the library that counts is the first one on the way to a kernel.
    launching = _reachable(_reversed(graph), launchers)
    for name in launching & _reachable(graph, roots, stop=_TEMPLATE_LIBRARY.match):
        if entered := _TEMPLATE_LIBRARY.match(name):
            found.add(entered[1] or entered[2])
    return frozenset(found)


def _references(objects: Sequence[Path]) -> _Graph:
    """A symbol leads to its section, and a section to the symbols and sections that it names."""
    listing = list_references(objects)
    graph = defaultdict(set)
    for section, symbol in _SYMBOL.findall(listing):
        graph[symbol].add(section)
    for records in listing.split("RELOCATION RECORDS FOR [")[1:]:
        section, _, rows = records.partition("]")
        if _REGISTRATION not in section:
            graph[section].update(_RELOCATION.findall(rows))
    return graph


def _reversed(graph: _Graph) -> _Graph:
    callers = defaultdict(list)
    for name, targets in graph.items():
        for target in targets:
            callers[target].append(name)
    return callers


def _reachable(
    graph: _Graph, roots: Iterable[str], stop: Callable[[str], object] = lambda _: False
) -> set[str]:
    seen, pending = set(), list(roots)
    while pending:
        if (name := pending.pop()) not in seen:
            seen.add(name)
            pending += () if stop(name) else graph.get(name, ())
    return seen
