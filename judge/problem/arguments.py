"""The `sizes`, `arrays` and `scalars` of problem.yaml, matched with its signature."""

from collections.abc import Collection, Iterator, Mapping

from judge.files.document import Field
from judge.files.formula import Formula
from judge.problem.model import Array, Scalar, Size
from judge.problem.signature import BFLOAT16, DTYPES, Parameter, Signature

MEMORIES = ("device", "host", "pinned")


def read_sizes(field: Field) -> Iterator[Size]:
    earlier: list[str] = []
    for name, entry in field.entries().items():
        if not name.isidentifier():
            entry.fail("a size is named with letters, digits and _ alone")
        keys = entry.record(["range"], ["step"]) if entry.is_mapping else {"range": entry}
        step = keys["step"].expression(earlier) if "step" in keys else Formula("1", ())
        yield Size(name, *_range(keys["range"], earlier), step)
        earlier.append(name)
    if not earlier:
        field.fail("give at least one size, such as `N: [1, 1000]`")


def read_arguments(
    top: Mapping[str, Field], signature: Signature, sizes: list[str], patterns: list[str]
) -> tuple[tuple[Array, ...], tuple[Scalar, ...]]:
    """Without a harness, every parameter is described, and nothing else is."""
    for parameter in signature.parameters:
        if parameter.name in sizes and not parameter.is_integer:
            top["sizes"].entries()[parameter.name].fail(
                f"a size is an integer, but the signature has {parameter.declared} {parameter.name}"
            )
    others = {p.name: p for p in signature.parameters if p.name not in sizes and p.is_data}
    pointers = {name: p for name, p in others.items() if p.is_pointer}
    values = {name: p for name, p in others.items() if not p.is_pointer}
    if "harness" in top:
        arrays = top["arrays"].entries() if "arrays" in top else {}
        scalars = top["scalars"].entries(values) if "scalars" in top else {}
        for name in arrays.keys() & {*sizes, *values, "call"}:
            arrays[name].fail("this name is taken; rename the array")
    else:
        arrays, scalars = _all_described(top, signature, pointers, values)
    return (
        tuple(_array(n, field, pointers.get(n), sizes, patterns) for n, field in arrays.items()),
        tuple(_scalar(field, values[name], sizes) for name, field in scalars.items()),
    )


def _all_described(
    top: Mapping[str, Field],
    signature: Signature,
    pointers: Collection[str],
    values: Collection[str],
) -> tuple[dict[str, Field], dict[str, Field]]:
    if signature.returns != "void":
        top["signature"].fail("solve must return void, unless the problem has a `harness`")
    for parameter in signature.parameters:
        if not parameter.is_data:
            top["signature"].fail(f"only a `harness` can pass {parameter}")
    if "arrays" not in top:
        top["signature"].fail("describe its pointers under the key `arrays`")
    if values and "scalars" not in top:
        top["signature"].fail(f"describe {next(iter(values))} under `sizes` or `scalars`")
    arrays = top["arrays"].record(pointers)
    roles = (field.entries().get("role") for field in arrays.values())
    if all(role and role.text() == "in" for role in roles):
        top["arrays"].fail("nothing would be checked; give an array the role out or inout")
    scalars = top["scalars"].record(values) if "scalars" in top else {}
    return {name: arrays[name] for name in pointers}, {name: scalars[name] for name in values}


def _range(field: Field, names: Collection[str]) -> tuple[Formula, Formula]:
    if len(ends := field.items()) != 2:
        field.fail(
            "expected [lowest, highest], with no commas inside a number, "
            "and quotes around a formula that holds one"
        )
    low, high = (end.expression(names) for end in ends)
    if not (low.sizes or high.sizes) and low({}) > high({}):
        field.fail("the lowest value must come first")
    return low, high


def _array(
    name: str, field: Field, parameter: Parameter | None, sizes: list[str], patterns: list[str]
) -> Array:
    role = field.entries().get("role")
    required = ["role", "shape", *([] if parameter else ["type"])]
    if role and role.choice(["in", "out", "inout"]) == "out":
        keys = field.record(required, ["memory", "gpu", "starts"])
    else:
        keys = field.record(
            [*required, "range"], ["memory", "gpu", "integers", "ascending", "pattern"]
        )
    return Array(
        name=name,
        dtype=parameter.dtype if parameter else DTYPES[keys["type"].choice(DTYPES)],
        role=keys["role"].text(),
        memory=keys["memory"].choice(MEMORIES) if "memory" in keys else "device",
        dimensions=tuple(item.expression(sizes) for item in keys["shape"].items()),
        zeroed="starts" in keys and keys["starts"].choice(["poisoned", "zero"]) == "zero",
        range=_range(keys["range"], sizes) if "range" in keys else None,
        integers=keys["integers"].integer() if "integers" in keys else 4,
        ascending="ascending" in keys and keys["ascending"].flag(),
        pattern=keys["pattern"].choice(patterns) if "pattern" in keys else None,
        gpu=keys["gpu"].integer() if "gpu" in keys else 0,
    )


def _scalar(field: Field, parameter: Parameter, sizes: list[str]) -> Scalar:
    if parameter.dtype == BFLOAT16:
        field.fail("only an array can hold bfloat16; pass this value as a float")
    keys = field.record([], ["range", "choices"])
    choices = tuple(item.number() for item in keys["choices"].items()) if "choices" in keys else ()
    if ("range" in keys) == bool(choices):
        field.fail("give either `range` or `choices`")
    bounds = None if choices else _range(keys["range"], sizes)
    return Scalar(parameter.name, parameter.dtype, bounds, choices)
