"""Words for the identifiers that results, profiles and courses store."""

from judge.i18n import _, pgettext
from judge.problem.catalogue import DIFFICULTIES
from judge.result import GroupName, GroupStatus, Severity, Verdict
from judge.sim.cost.charges import Resource

_SPACES, _ACTIONS = ("global", "shared", "local", "constant"), ("load", "store", "atomic")
IDENTIFIERS = (
    *Verdict,
    *GroupName,
    *GroupStatus,
    *Severity,
    *DIFFICULTIES,
    *(resource.value for resource in Resource),
    *("threads", "blocks", "registers", "shared memory"),  # what limits occupancy
    *_SPACES,
    *_ACTIONS,
    *(f"{space}_{action}" for space in _SPACES[:2] for action in _ACTIONS),
    *("student", "assistant", "instructor", "open", "applied", "discarded"),
    *("missing", "held", "excused", "overridden"),
    "tensor cores",
    *("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
)


def name_of(identifier: str) -> str:
    """One that is not listed above stays English."""
    return pgettext("name", identifier.replace("_", " "))


def device_name(stored: str) -> str:
    """A GPU's name stays as it is."""
    return stored.replace("the simulator", _("the simulator"))
