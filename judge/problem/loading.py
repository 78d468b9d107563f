"""problem.yaml -> Problem. docs/problems.md describes the format."""

import dataclasses
import hashlib
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from judge.files.document import Field
from judge.files.text import read_text
from judge.problem.arguments import read_arguments, read_sizes
from judge.problem.model import (
    ARCHITECTURES,
    LIBRARIES,
    MOST_GPUS,
    TECHNIQUES,
    Array,
    Counts,
    Example,
    Harness,
    Problem,
    Quantity,
    Sizes,
    Speed,
    Tier,
)
from judge.problem.signature import Signature

FORMAT = 1
BUILT_IN_PATTERNS = (
    *("uniform", "integers", "wide", "negative", "offset"),
    *("constant", "spike_first", "spike_last", "ramp", "tiny"),
)
# Past 1024 blocks of 1024 threads, where a two-level reduction runs out of levels.
SIMULATED_WORK = (1 << 20) + (1 << 12)
_WRITTEN_ELEMENTS = 10_000  # an example with a longer array may state only its sizes

_REQUIRED = ("title", "signature", "sizes", "example")
_OPTIONAL = (
    *("scalars", "constraints", "work", "simulated_work", "patterns", "long_pattern", "cases"),
    *("slow_starter", "simulate_first"),
    *("speed", "device_output", "libraries", "advice", "hints", "explain", "memory_cap"),
    *("arrays", "harness", "links", "dynamic_parallelism", "untimed", "techniques"),
    *("flat_tensors", "gpus", "counts", "architecture"),
)


def load_problem(folder: Path) -> Problem:
    """Raises UsageError, naming the file, the line, the key and the fix."""
    document = Field.read(folder / "problem.yaml")
    top = document.versioned(FORMAT, _REQUIRED, _OPTIONAL)
    try:
        signature = Signature.parse(top["signature"].text())
    except ValueError as error:
        top["signature"].fail(str(error))
    harness = _harness(top["harness"], folder) if "harness" in top else None
    # A harness that is given no arrays judges alone.
    reference = "" if harness and "arrays" not in top else read_text(folder / "reference.py")
    known = [*BUILT_IN_PATTERNS, *_own_patterns(reference)]

    def listed(key: str) -> list[Field]:
        return top[key].items() if key in top else []

    sizes = tuple(read_sizes(top["sizes"]))
    names = [size.name for size in sizes]
    arrays, scalars = read_arguments(top, signature, names, known)
    patterns = tuple(item.choice(known) for item in listed("patterns")) or BUILT_IN_PATTERNS
    long_pattern = top["long_pattern"].choice(known) if "long_pattern" in top else patterns[0]
    libraries = tuple(item.choice(LIBRARIES) for item in listed("libraries"))
    links = top["links"].choice(["cublas", "nccl"]) if "links" in top else None
    if "libraries" not in top:
        libraries = (links,) if links else ()
    texts = [read_text(document.path), reference, *([harness.text] if harness else [])]
    advice = top["advice"].entries(known) if "advice" in top else {}
    problem = Problem(
        slug=folder.resolve().name,
        title=top["title"].text(),
        folder=folder,
        signature=signature,
        sizes=sizes,
        scalars=scalars,
        arrays=arrays,
        constraints=tuple(item.expression(names) for item in listed("constraints")),
        untimed_constraints=tuple(item.expression(names) for item in listed("untimed")),
        work_formula=top["work"].expression(names) if "work" in top else None,
        simulated_work=top["simulated_work"].integer()
        if "simulated_work" in top
        else SIMULATED_WORK,
        patterns=patterns,
        long_pattern=long_pattern,
        extra_cases=(),
        example=Example({}, {}, {}, {}),
        speed=None,
        cap_formula=top["memory_cap"].expression(names) if "memory_cap" in top else None,
        device_output=top["device_output"].flag() if "device_output" in top else True,
        libraries=libraries,
        techniques=_techniques(top),
        counts=None,
        architecture=ARCHITECTURES[top["architecture"].choice(ARCHITECTURES)]
        if "architecture" in top
        else None,
        harness=harness,
        links=links,
        gpus=top["gpus"].integer() if "gpus" in top else 1,
        dynamic_parallelism="dynamic_parallelism" in top and top["dynamic_parallelism"].flag(),
        flat_tensors="flat_tensors" in top and top["flat_tensors"].flag(),
        advice={pattern: text.text() for pattern, text in advice.items()},
        hints=_hints(top),
        slow_starter="slow_starter" in top and top["slow_starter"].flag(),
        simulate_first="simulate_first" in top and top["simulate_first"].flag(),
        explain="explain" not in top or top["explain"].flag(),
        digest=hashlib.sha256("\0".join(texts).encode()).hexdigest(),
    )
    if "speed" in top and (not _is_plain(problem) or links or _defines(reference, "check")):
        top["speed"].fail(
            "a problem with pageable arrays, a linked library, a check, or arguments that only its "
            "harness can supply cannot be timed"
        )
    _check_gpus(top, problem)
    if problem.slow_starter and "speed" not in top:
        top["slow_starter"].fail(
            "only a problem with `speed` can tell such a starter from an answer"
        )
    if "untimed" in top and "speed" not in top:
        top["untimed"].fail("this problem is never timed, so move these to `constraints`")
    # The example, the cases and the speed hold sizes, which are checked against the limits above.
    example = _example(top["example"], problem)
    if not problem.untimed().allows(example.sizes):
        top["untimed"].fail("these must allow the sizes of the example")
    problem = dataclasses.replace(
        problem,
        example=example,
        extra_cases=tuple(_extra_case(item, problem, known) for item in listed("cases")),
        speed=_speed(top["speed"], problem, known) if "speed" in top else None,
        counts=_counts(top["counts"], problem) if "counts" in top else None,
    )
    _check_architecture(top, problem)
    return problem


def _check_architecture(top: Mapping[str, Field], problem: Problem) -> None:
    tiers = problem.speed.tiers if problem.speed else ()
    simulated = problem.counts or problem.techniques or any(tier.techniques for tier in tiers)
    if problem.architecture and (simulated or problem.links == "nccl"):
        top["architecture"].fail(
            "the simulator cannot run such a problem, so it can have no techniques, counts or NCCL"
        )


def _check_gpus(top: Mapping[str, Field], problem: Problem) -> None:
    if not 1 <= problem.gpus <= MOST_GPUS:
        top["gpus"].fail(f"expected a number from 1 to {MOST_GPUS}")
    if problem.gpus > 1 and ("speed" in top or problem.is_traced):
        top["gpus"].fail("a problem with several GPUs can have no speed, harness or host arrays")
    for array in problem.arrays:
        if not 0 <= array.gpu < problem.gpus:
            top["arrays"].entries()[array.name].fail(
                f"there is no GPU {array.gpu}; they count from 0, and `gpus` is {problem.gpus}"
            )


def _is_plain(problem: Problem) -> bool:
    """Whether a timed call, which has no harness, can give solve all of its arguments."""
    known = {*problem.given_names, *(a.name for a in problem.outputs)}
    known |= {size.name for size in problem.sizes}
    given = all(p.is_data and p.name in known for p in problem.signature.parameters)
    return given and bool(problem.arrays) and all(a.memory != "host" for a in problem.arrays)


def _techniques(keys: Mapping[str, Field]) -> tuple[str, ...]:
    listed = keys["techniques"].items() if "techniques" in keys else []
    return tuple(item.choice(TECHNIQUES) for item in listed)


def _hints(keys: Mapping[str, Field]) -> tuple[str, ...]:
    return tuple(item.text() for item in keys["hints"].items()) if "hints" in keys else ()


def _defines(reference: str, function: str) -> bool:
    return any(line.startswith(f"def {function}(") for line in reference.splitlines())


def _own_patterns(reference: str) -> list[str]:
    """Read from the text, so that listing problems runs none of their code."""
    prefix = "def pattern_"
    lines = (line for line in reference.splitlines() if line.startswith(prefix))
    return [line.removeprefix(prefix).partition("(")[0].strip() for line in lines]


def _harness(field: Field, folder: Path) -> Harness:
    path = folder / field.choice(["harness.py"])
    if not path.is_file():
        field.fail(f"there is no file {path}")
    return Harness(path, read_text(path))


def _stated_sizes(field: Field, problem: Problem, others: Collection[str] = ()) -> Sizes:
    keys = field.record([size.name for size in problem.sizes], others)
    sizes = {size.name: keys[size.name].integer() for size in problem.sizes}
    if not problem.allows(sizes):
        field.fail("these sizes are outside the limits under `sizes` and `constraints`")
    return sizes


def _extra_case(field: Field, problem: Problem, patterns: list[str]) -> tuple[Sizes, str]:
    sizes = _stated_sizes(field, problem, ["pattern"])
    stated = field.entries().get("pattern")
    return sizes, stated.choice(patterns) if stated else problem.patterns[0]


def _counts(field: Field, problem: Problem) -> Counts:
    keys = field.record(["sizes", "at_most"])
    sizes = _stated_sizes(keys["sizes"], problem.untimed())
    limits = {}
    for name, formula in keys["at_most"].entries(list(Quantity)).items():
        if (limit := formula.expression(sizes)(sizes)) < 0:
            formula.fail("a limit cannot be negative")
        limits[Quantity(name)] = int(limit)
    if not limits:
        keys["at_most"].fail("limit at least one quantity")
    return Counts(sizes, limits)


def _numbers(field: Field) -> Iterator[float]:
    if field.is_list:
        for item in field.items():
            yield from _numbers(item)
    else:
        yield field.number()


def _example(field: Field, problem: Problem) -> Example:
    if "sizes" in field.entries():
        sizes = _stated_sizes(field.record(["sizes"])["sizes"], problem)
        if problem.elements(sizes) <= _WRITTEN_ELEMENTS:
            field.fail("an example this small must state its values, under `given` and `expect`")
        return Example(sizes, {}, {}, {}, drawn=True)
    parts = field.record(["given", *(["expect"] if problem.outputs else [])])
    others = problem.given_names
    sizes = _stated_sizes(parts["given"], problem, others)
    given = parts["given"].record(others, sizes)
    expect = parts["expect"].record([a.name for a in problem.outputs]) if problem.outputs else {}

    def values(array: Array, source: Mapping[str, Field]) -> tuple[float, ...]:
        numbers = tuple(_numbers(source[array.name]))
        if len(numbers) != array.count(sizes):
            source[array.name].fail(f"expected {array.count(sizes)} values, found {len(numbers)}")
        return numbers

    return Example(
        sizes,
        {scalar.name: given[scalar.name].number() for scalar in problem.scalars},
        {array.name: values(array, given) for array in problem.inputs},
        {array.name: values(array, expect) for array in problem.outputs},
    )


def _speed(field: Field, problem: Problem, patterns: list[str]) -> Speed:
    keys = field.record(["timed", "modelled", "tiers"], ["pattern"])
    tiers: list[Tier] = []
    for item in keys["tiers"].items():
        tier = item.record(["name", "ratio", "witness"], ["techniques", "hints"])
        name, ratio = tier["name"].text(), tier["ratio"].number()
        if not 0 < ratio < (tiers[-1].ratio if tiers else float("inf")):
            tier["ratio"].fail("ratios must be positive, and fall from each tier to the next")
        if any(earlier.name == name for earlier in tiers):
            tier["name"].fail(f"two tiers are named {name}; rename one")
        if "techniques" in tier and not tiers:
            tier["techniques"].fail(
                "every solution must reach the pass mark, so move this to the top level"
            )
        tiers.append(
            Tier(name, float(ratio), tier["witness"].text(), _techniques(tier), _hints(tier))
        )
    if not tiers:
        keys["tiers"].fail("list at least the pass mark")
    return Speed(
        timed=_stated_sizes(keys["timed"], problem),
        modelled=_stated_sizes(keys["modelled"], problem),
        pattern=keys["pattern"].choice(patterns) if "pattern" in keys else problem.long_pattern,
        tiers=tuple(tiers),
    )
