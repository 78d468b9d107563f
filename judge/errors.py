"""The two ways in which judging stops without a verdict on the submission."""


class UsageError(Exception):
    """Bad usage or unreadable input. The command line exits with status 2."""


class JudgeError(Exception):
    """The judge, its tools or the problem are at fault. The command line exits with status 3."""


class GpuUnusableError(JudgeError):
    """There is a GPU, but it cannot do this work. With the device `auto`, the simulator does."""


class TooManyError(UsageError):
    """The same request may succeed later."""
