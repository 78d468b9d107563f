"""Which test groups a program passes."""

from collections.abc import Iterable

import numpy as np

from judge.grading.correctness.case_runner import Attempt
from judge.grading.correctness.suite import TestSuite
from judge.problem.case_spec import CaseSpec
from judge.result import Group, GroupName, GroupStatus, Verdict

_UNSAFE = (Verdict.RACE, Verdict.MEMORY_ERROR)
SMALL_GROUPS = (GroupName.EXAMPLE, GroupName.SMALL, GroupName.UNEVEN, GroupName.SPECIAL)


class GroupTally:
    def __init__(self, suite: TestSuite) -> None:
        self._suite = suite
        self._failed: set[GroupName] = set()
        self._finished: set[GroupName] = set()
        self._tried = {GroupName.SAFETY}
        self._answers: set[float] = set()  # the largest magnitude in each right answer

    def is_open(self, spec: CaseSpec) -> bool:
        """Whether this case can still change its group."""
        return self._suite.group(spec) not in self._failed

    def note(self, attempt: Attempt, group: GroupName) -> None:
        failure, case = attempt.inspection.failure, attempt.case
        self._tried.add(self._suite.group(case.spec))
        if failure and failure.verdict in _UNSAFE:
            self._failed.add(GroupName.SAFETY)
        if failure and not attempt.inspection.only_a_race:
            self._failed.add(group)
        elif len(self._answers) < 2:
            values = (np.nan_to_num(answer.value) for answer in case.expected.values())
            self._answers.add(sum(float(np.abs(each).max(initial=0)) for each in values))

    def finish(self, groups: Iterable[GroupName]) -> None:
        """All the cases of these groups have run."""
        self._finished.update(groups)

    def groups(self) -> tuple[Group, ...]:
        return tuple(Group(name, self._status(name)) for name in GroupName)

    def _status(self, name: GroupName) -> GroupStatus:
        if name in self._failed:
            return GroupStatus.FAILED
        if name not in self._finished:
            return GroupStatus.NOT_RUN
        # A constant answer is right for some inputs by chance, and an empty kernel is safe.
        # Neither may earn anything, and no wrong answer earns a group that has no cases.
        wrong = self._failed - {GroupName.SAFETY}
        is_constant = len(self._answers) < 2
        does_nothing = name is GroupName.SAFETY and wrong >= {*SMALL_GROUPS} & self._tried
        is_untried = name not in self._tried
        unearned = wrong and (is_constant or does_nothing or is_untried)
        return GroupStatus.FAILED if unearned else GroupStatus.PASSED


def with_checker(main: tuple[Group, ...], checker: tuple[Group, ...]) -> tuple[Group, ...]:
    """A group fails if it fails on the GPU or on the simulator beside it."""
    pairs = zip(main, checker, strict=True)
    return tuple(other if other.status is GroupStatus.FAILED else own for own, other in pairs)
