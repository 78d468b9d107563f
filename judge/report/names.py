"""Words for the identifiers that results, profiles and courses store."""

from judge.i18n import _, pgettext


def name_of(identifier: str) -> str:
    """One that tools/messages.py does not list stays English."""
    return pgettext("name", identifier.replace("_", " "))


def device_name(stored: str) -> str:
    """A GPU's name stays as it is."""
    return stored.replace("the simulator", _("the simulator"))
