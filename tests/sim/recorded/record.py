"""Run the programs of this folder on this machine's GPU, and store what they print.

python -m tests.sim.recorded.record [FOLDER]

The committed recordings are from an H200 with CUDA 13.0.
"""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from judge.runner.targets import choose_backend
from judge.toolchain.linkage import link_cublas

HERE = Path(__file__).parent


def record(source, into):
    toolkit = choose_backend("cuda").compiler.toolkit
    flags = link_cublas(toolkit).flags if source.stem == "blas" else ["-rdc=true"]
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "program")
        subprocess.run([toolkit.nvcc, "-arch=native", source, *flags, "-o", program], check=True)
        printed = subprocess.run([program], check=True, stdout=subprocess.PIPE, timeout=30).stdout
    (into / f"{source.stem}.txt").write_bytes(printed.replace(b"_v2(", b"("))  # cuBLAS's own macros


if __name__ == "__main__":
    into = Path(sys.argv[1]) if sys.argv[1:] else HERE
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda source: record(source, into), HERE.glob("*.cu")))
