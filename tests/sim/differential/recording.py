"""A GPU's results for one family: a line of JSON and the raw values, compressed with xz."""

import json
import lzma
import zlib
from pathlib import Path

import numpy as np

FORMAT = 1
FOLDER = Path(__file__).with_name("recorded")


def key(probe):
    """Changes with the probe's operands, so that an outdated recording cannot be replayed."""
    return f"{probe.name} #{zlib.crc32(probe.inputs().astype('<u8').tobytes()):08x}"


def save(path, gpu, results):
    """`results` maps each probe to its array of results by rows."""
    index, chunks = [], []
    for probe, values in results.items():
        sizes = [max(1, width // 8) for width in probe.result_widths]
        index.append([key(probe), values.shape[1], sizes])
        chunks += [
            row.astype(f"<u{size}").tobytes() for row, size in zip(values, sizes, strict=True)
        ]
    header = json.dumps({"format": FORMAT, "card": gpu, "probes": index})
    data = b"".join([header.encode(), b"\n", *chunks])
    path.write_bytes(lzma.compress(data, preset=6 | lzma.PRESET_EXTREME))


def load(path):
    """The GPU's description, and the results under each probe's key."""
    line, _, data = lzma.decompress(path.read_bytes()).partition(b"\n")
    header = json.loads(line)
    if header["format"] != FORMAT:
        raise ValueError(f"{path} has format {header['format']}, and this reads format {FORMAT}")
    results, offset = {}, 0
    for name, rows, sizes in header["probes"]:
        values = results[name] = np.zeros((len(sizes), rows), np.uint64)
        for row, size in zip(values, sizes, strict=True):
            row[:] = np.frombuffer(data, f"<u{size}", rows, offset)
            offset += rows * size
    return header["card"], results
