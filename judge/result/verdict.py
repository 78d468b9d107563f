"""The outcome of judging, in one word."""

import enum


class Verdict(enum.StrEnum):
    ACCEPTED = "accepted"
    COMPILE_ERROR = "compile_error"
    WRONG_ANSWER = "wrong_answer"
    MEMORY_ERROR = "memory_error"
    RACE = "race"
    RUNTIME_ERROR = "runtime_error"
    TIME_LIMIT = "time_limit"
    TOO_SLOW = "too_slow"
    RULE_VIOLATION = "rule_violation"
    UNSUPPORTED = "unsupported"
    JUDGE_ERROR = "judge_error"

    @property
    def decided(self) -> bool:
        """An undecided verdict is never the learner's fault, and never a zero in a gradebook."""
        return self not in (Verdict.UNSUPPORTED, Verdict.JUDGE_ERROR)

    @property
    def exit_status(self) -> int:
        return 0 if self is Verdict.ACCEPTED else 1 if self.decided else 3
