"""Protecting grades that exist: in the gradebook export, or from an earlier run.

A missing submission never replaces a grade. A grade goes down only if the instructor allows it.
"""

from dataclasses import dataclass, replace

from judge.classroom.intake.locating import NOT_HANDED_IN
from judge.classroom.scoring.records import Concern, Record
from judge.classroom.scoring.values import GradeValue, points_text

_ALLOW = "To accept that, pass --allow-lower."


@dataclass(frozen=True)
class Decision:
    record: Record  # the one that stands
    is_new: bool  # whether it is this run's record
    cell: GradeValue | None = None  # what to write in the gradebook; None leaves the cell alone
    refused: GradeValue | None = None  # this run's grade, if it is held to protect another
    remark: Concern | None = None


def decide(
    new: Record | None, old: Record | None, cell: GradeValue | None, allow_lower: bool
) -> Decision:
    """`new` is None if the student is not in this run. `cell` is None if they have no row."""
    if new is None:
        assert old is not None
        return _keep(old, cell)
    if not new.handed_in and (kept := _instead_of_missing(new, old, cell)):
        return kept
    lower_than_old = old is not None and (
        old.value.may_be_lowered_by(new.value) or _loses_an_answer(old, new)
    )
    lower_than_cell = cell is not None and cell.may_be_lowered_by(new.value)
    if old and cell and cell.text == old.replaces:
        lower_than_cell = False  # the export is older than `old`, which was accepted in its place
    if (lower_than_old or lower_than_cell) and not (allow_lower and new.value.exists):
        return _hold(new, old, cell if lower_than_cell else None, cell)
    if cell is None:
        return Decision(replace(new, replaces=old.replaces if old else None), True)
    if not new.value.exists or cell == new.value:
        return Decision(new, True)
    return Decision(replace(new, replaces=cell.text), True, new.value)


def _loses_an_answer(old: Record, new: Record) -> bool:
    """A resubmission of one problem may raise the total, and yet drop the points of another."""
    return not (new.overridden or new.excused) and any(
        before.earned and now.status in NOT_HANDED_IN and not (now.overridden or now.excused)
        for slug, now in new.problems.items()
        if (before := old.problems.get(slug))
    )


def _instead_of_missing(
    new: Record, old: Record | None, cell: GradeValue | None
) -> Decision | None:
    """The grade that stays for a student who handed in nothing. None if there is none."""
    if new.is_set_by_hand and not (old and old.handed_in and old.value == new.value):
        return None
    cell_is_better = cell is not None and cell.may_be_lowered_by(new.value)
    # A copy of the gradebook's grade follows the gradebook.
    is_copy = old is not None and old.gradebook_value is not None and cell_is_better
    if old and not is_copy:
        at_risk = old.value.may_be_lowered_by(new.value) or (old.value.exists and cell_is_better)
        if old.handed_in or at_risk:
            return _keep(old, cell)
    if cell and cell_is_better:
        copy = replace(new, total=cell.points, gradebook_value=cell.text, problems={}, concerns=())
        return Decision(replace(copy, manual={}, bonus=0.0, deduction=0.0), False)
    return None


def _hold(
    new: Record, old: Record | None, higher_cell: GradeValue | None, cell: GradeValue | None
) -> Decision:
    concerns = new.all_concerns
    if new.value.exists:
        before = higher_cell or (old.value if old else GradeValue())
        where = "The gradebook has" if higher_cell else "The earlier grade is"
        message = f"{where} {before.text}, and the new grade is {new.value.text}"
        message += f"{_causes(old, new)}."
        concerns.insert(0, Concern("lower", f"{message} {_ALLOW}", held=True))
    if old and old.value.exists:
        kept = _keep(replace(old, pending=tuple(concerns)), cell)
        return replace(kept, refused=new.value, remark=None)
    pending = tuple(concerns) if new.value.exists else ()
    return Decision(replace(new, total=None, pending=pending), True, refused=new.value)


def _causes(old: Record | None, new: Record) -> str:
    causes = [
        f"{slug}: {points_text(before.points)} to {points_text(now.points)}, "
        + ("late" if now.penalty > before.penalty else now.status.replace("_", " "))
        for slug, now in new.problems.items()
        if old and (before := old.problems.get(slug))
        if now.points is not None and now.points < (before.points or 0)
    ]
    return f" ({'; '.join(causes)})" if causes else ""


def _keep(old: Record, cell: GradeValue | None) -> Decision:
    """The gradebook gets the earlier grade only if nobody has changed its cell since then."""
    if cell is None or (not old.value.exists and not cell.excused):
        return Decision(old, False)
    if cell == old.value:
        return Decision(replace(old, replaces=None), False)
    if cell.excused:
        return Decision(replace(old, excused=True, total=None, pending=()), False)
    if old.gradebook_value is None and (not cell.exists or cell.text == old.replaces):
        return Decision(old, False, old.value)
    message = f"The gradebook has {cell.text or 'no grade'}, and grades.csv has {old.value.text}."
    return Decision(old, False, remark=Concern("differs", f"{message} Neither was changed."))
