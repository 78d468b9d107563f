"""The PTX front end: parses nvcc's output and lowers it to the image that the core runs."""

from collections.abc import Mapping

from judge.sim.ptx.code import Routine
from judge.sim.ptx.idioms import mark_idioms
from judge.sim.ptx.image import write_image
from judge.sim.ptx.invariants import mark_invariants
from judge.sim.ptx.layout import basic_blocks, flatten
from judge.sim.ptx.parser import parse
from judge.sim.ptx.places import Cursor, learner_files
from judge.sim.ptx.registers import assign_rows, unset_registers
from judge.sim.ptx.syntax import Function, PtxError
from judge.sim.ptx.translate import Symbols, Translator

__all__ = ["PtxError", "lower"]


def lower(ptx: str, *, source_root: str, resources: Mapping[str, int] | None = None) -> bytes:
    """The program image for `ptx`. Raises PtxError if the text is malformed.

    The learner's files are those under `source_root`, and findings name them relative to it.
    `resources` gives ptxas's count of registers for each kernel, by mangled name. An instruction
    that the simulator lacks is not an error here: it is reported if a thread reaches it.
    """
    module = parse(ptx)
    files = learner_files(module.files, source_root)
    defined = [variable for variable in module.variables if not variable.external]
    symbols = Symbols(
        variables={variable: number for number, variable in enumerate(defined)},
        functions={name: number for number, name in enumerate(module.functions)},
    )
    routines = [_routine(each, symbols, Cursor(files)) for each in module.functions.values()]
    return write_image(module, symbols, routines, resources or {})


def _routine(function: Function, symbols: Symbols, cursor: Cursor) -> Routine:
    translator = Translator(function, symbols, cursor)
    routine = Routine(function.name, function.is_kernel, function.max_threads)
    routine.parameters, routine.returns = translator.parameters, translator.returns
    if function.body is not None:
        blocks = basic_blocks(translator.translate())
        routine.unset = unset_registers(blocks)
        if function.is_kernel:
            mark_invariants(blocks, routine.unset, translator.kernel_parameters.size)
        routine.rows = assign_rows(blocks)
        routine.code = flatten(blocks)
        mark_idioms(routine.code)
    routine.local_bytes, routine.call_bytes = translator.locals.size, translator.calls.size
    return routine
