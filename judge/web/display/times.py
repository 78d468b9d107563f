"""Times as the learner's own clock shows them."""

from datetime import datetime


def when(iso: str) -> str:
    return datetime.fromisoformat(iso).astimezone().strftime("%Y-%m-%d %H:%M")
