"""Filling placeholders in Chinese, which has a space beside Latin letters and nowhere else."""

import re
import string
from collections.abc import Mapping
from typing import Any

HAN, PUNCTUATION = "\u4e00-\u9fff", "\u3000-\u303f\uff00-\uff60"
_EDGE = "\ufff9"  # marks both ends of a value
_JOINT = f"[ {_EDGE}]*{_EDGE}[ {_EDGE}]*"


class SpacingFormatter(string.Formatter):
    """A subclass says how to write a value in `write`."""

    def write(self, value: Any, format_spec: str) -> str:
        return format(value, format_spec)

    def format_field(self, value: Any, format_spec: str) -> str:
        return f"{_EDGE}{self.write(value, format_spec)}{_EDGE}"

    def fill(self, template: str, values: Mapping[str, Any]) -> str:
        text = self.vformat(template, (), values)
        closed = f"(?<=[{HAN}]){_JOINT}(?=[{HAN}])|(?<=[{PUNCTUATION}]){_JOINT}"
        text = re.sub(f"{closed}|{_JOINT}(?=[{PUNCTUATION}])", "", text)
        text = re.sub(f"(?<=[{HAN}]){_EDGE}+(?=[!-~])|(?<=[!-~]){_EDGE}+(?=[{HAN}])", " ", text)
        return text.replace(_EDGE, "")


fill = SpacingFormatter().fill
