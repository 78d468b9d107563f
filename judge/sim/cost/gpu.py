"""The modelled GPU: an H100's shape, with rates fitted by benchmarks/cost_model/fit.py."""

from dataclasses import dataclass

WARP = 32
SECTOR_BYTES = 32
MULTIPROCESSORS = 132
SCHEDULERS = 4
WARP_SLOTS = 64
BLOCK_SLOTS = 32
REGISTER_FILE = 65536
REGISTER_GRANULE = 256  # registers are handed to a warp in multiples of this
LINE_BYTES = 128
L1_BYTES = 256 * 1024  # shared memory included
CONSTANT_CACHE_BYTES = 2048
L2_BYTES = 50 << 20
SHARED_BYTES = 228 * 1024
SHARED_RESERVED = 1024  # by the system, for each block
COPY_GB_PER_SECOND = 2980  # of 2 GiB, in benchmarks/ceilings.py
PEAK_GFLOPS = 65644  # as `judge profile` measured it on an H200, whose multiprocessors are the same
# NVIDIA's figure for dense half precision.
PEAK_TENSOR_GFLOPS = 989_000


@dataclass(frozen=True)
class Rates:
    """Nanoseconds for one of each, except for `duplex` and `sharpness`."""

    # A multiprocessor's throughput.
    issue_slot: float = 0.141
    wavefront: float = 0.515
    tag: float = 0.371  # finding a line in L1
    shared_float_atomic: float = 3.47
    shared_float_counter: float = 5.32  # one word that every warp adds to
    constant_miss: float = 4.76
    block_start: float = 72.9
    # The whole GPU's throughput.
    dram_sector: float = 0.011
    l2_read_line: float = 0.00544
    l2_read_sector: float = 0.00133
    l2_write_line: float = 0.0159
    l2_partial_sector: float = 0.00798
    integer_atomic: float = 0.767
    float_atomic: float = 1.71
    # Delays on a warp's own path.
    instruction: float = 0.549
    barrier: float = 30.6
    l2_wait: float = 425.0
    beyond_l2: float = 3.56  # what a wait for DRAM adds
    block_turnover: float = 12.5
    warp_turnover: float = 13.4
    # The bus to the host: a byte, and the share of the bus that one direction fills.
    host_byte: float = 0.0207
    duplex: float = 0.625
    # Each call of solve, and each launch.
    call: float = 19100.0
    launch: float = 3610.0
    # Resources work side by side, so their times combine as a p-norm. This is p.
    sharpness: float = 3.02

    @property
    def dram_wait(self) -> float:
        return self.l2_wait + self.beyond_l2

    @property
    def l2_whole_line(self) -> float:
        return self.l2_read_line + LINE_BYTES // SECTOR_BYTES * self.l2_read_sector


# These are not fitted. docs/speed.md says where each comes from.
DEPENDENT_NS = 2.0  # an instruction that needs the one before
NEAR_WAIT_NS = 16.0  # for L1, shared memory or a shuffle
ALLOCATION_NS = 170_000.0  # making and freeing an allocation that no pool serves
PAGE_LOCK_BYTE_NS = 0.85  # locking and unlocking
LOCAL_LINE_NS = 0.017  # a line of local memory that L1 has no room for, read or written
HOST_STEP_NS = 1.0  # a basic block of unoptimised host code
HOST_COPY_BYTE_NS = 0.1
# These serve only the clocks of a whole program. docs/speed.md says where they come from.
PAGEABLE_BYTE_NS = 0.11
GRAPH_NODE_NS = 620.0  # in place of a launch
BLAS_GFLOPS = {"float": 48_800, "tf32": 403_000, "half": 786_000, "double": 62_100}


@dataclass(frozen=True)
class Occupancy:
    blocks: int  # resident on one multiprocessor
    warps: int
    limit: str  # threads, blocks, registers or shared memory

    @property
    def fraction(self) -> float:
        return self.warps / WARP_SLOTS


def occupancy(threads: int, registers: int, shared_bytes: int) -> Occupancy:
    warps = -(-threads // WARP)
    warp_registers = -(-max(registers, 1) * WARP // REGISTER_GRANULE) * REGISTER_GRANULE
    fits = {
        "threads": WARP_SLOTS // warps,
        "blocks": BLOCK_SLOTS,
        "registers": REGISTER_FILE // SCHEDULERS // warp_registers * SCHEDULERS // warps,
        "shared memory": SHARED_BYTES // (shared_bytes + SHARED_RESERVED),
    }
    limit = min(fits, key=fits.__getitem__)
    blocks = max(1, fits[limit])
    return Occupancy(blocks, blocks * warps, limit)
