"""A test double of mcc. It takes the flags that the real one is documented to take, prints its
banner and diagnostics, and has nvcc build a library that calls the double of libmusart."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(sys.argv[1])
SETTINGS = json.loads((ROOT / "double.json").read_text())
KNOWN = (
    r"-std=c\+\+(17|20)|-O2|-fPIC|-shared|-fsigned-char|-[IL].+|-Wl,.+|-lmusart|--offload-arch=\w+"
)
STAGE = """
#include <cstdint>
extern "C" const char* judge_sim_stage(const void*, uint64_t);
static const unsigned char image[] = {%s};
__attribute__((constructor(101))) static void stage() { judge_sim_stage(image, sizeof image); }
"""


def banner():
    print("clang version 14.0.0 (mtcc.git 0123abc)")
    if SETTINGS["version"]:
        print(f"mcc version {SETTINGS['version']}")
    print(f"Target: x86_64-unknown-linux-gnu\nThread model: posix\nInstalledDir: {ROOT}/bin")


def parse(words):
    named, flags, sources = {}, [], []
    for word in (words := iter(words)):
        if word in ("-x", "-o", "-include"):
            named[word] = next(words)
        elif re.fullmatch(KNOWN, word):
            flags.append(word)
        elif word.startswith("-"):
            sys.exit(f"mcc: error: unknown argument: '{word}'")
        else:
            sources.append((word, named.get("-x")))
    [(source, language)] = sources
    [target] = [flag.partition("=")[2] for flag in flags if flag.startswith("--offload-arch")]
    if target not in SETTINGS["targets"] or (language != "musa" and source.endswith(".cu")):
        sys.exit(f"mcc: error: Unsupported CUDA gpu architecture: {target}")
    return source, target, named, flags


def refuse(errors, target):
    """Both passes report, so each error comes twice."""
    for _ in range(2):
        for file, line, text in errors:
            print(f"{file}:{line}:5: error: {text}\n    the line\n    ^", file=sys.stderr)
        print(f"{len(errors)} errors generated when compiling for {target}.", file=sys.stderr)
    sys.exit(1)


def foreign(source):
    for number, line in enumerate(Path(source).read_text().split("\n"), 1):
        if "CRASH_THE_COMPILER" in line:
            print("mcc: error: unable to execute command: Segmentation fault", file=sys.stderr)
            sys.exit(254)
        if found := re.search(r"<(cuda\w*\.h)>", line):
            yield source, number, f"'{found[1]}' file not found"
        elif found := re.search(r"\bcuda[A-Z]\w*", line.partition("//")[0]):
            yield source, number, f"use of undeclared identifier '{found[0]}'"


def build(words, scratch):
    source, target, named, flags = parse(words)
    if errors := list(foreign(source)):
        refuse(errors, target)

    def run(*command):
        return subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=True)

    includes = [f"-I{Path(flag[2:]).absolute()}" for flag in flags if flag.startswith("-I")]
    try:
        run(
            *(SETTINGS["nvcc"], "-ccbin", SETTINGS["g++"]),
            *("-c", "-arch=compute_80", "-code=compute_80", "--keep"),
            *(flag for flag in flags if flag.startswith("-std")),
            *("-Xcompiler", "-fPIC,-D__NV_LEGACY_LAUNCH", f"-DJUDGE_MUSA_ARCH={target[3:]}0"),
            *(*includes, "-include", named["-include"], source, "-o", "unit.o"),
        )
    except subprocess.CalledProcessError as error:
        if errors := re.findall(r"^(.+)\((\d+)\): error: (.*)", error.stderr, re.M):
            refuse(errors, target)
        sys.exit(error.stderr)

    sys.path.append(str(ROOT))
    from judge.sim.ptx import lower

    image = lower(next(scratch.glob("*.ptx")).read_text(), source_root=str(Path(source).parent))
    (scratch / "stage.cpp").write_text(STAGE % ",".join(map(str, image)))
    needed = re.findall(r" U cuda(\w+)", run("nm", "unit.o").stdout)
    run("objcopy", *(f"--redefine-sym=cuda{name}=musa{name}" for name in needed), "unit.o")
    linking = [flag for flag in flags if re.match("-shared|-fPIC|-L|-Wl|-l", flag)]
    run(SETTINGS["g++"], "stage.cpp", "unit.o", *linking, "-o", named["-o"])


if sys.argv[2:] == ["--version"]:
    banner()
else:
    with tempfile.TemporaryDirectory() as folder:
        build(sys.argv[2:], Path(folder))
