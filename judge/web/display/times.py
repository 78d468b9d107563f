"""Times as the learner's own clock shows them."""

from datetime import datetime, tzinfo


def when(iso: str, zone: tzinfo | None = None) -> str:
    return datetime.fromisoformat(iso).astimezone(zone).strftime("%Y-%m-%d %H:%M")
