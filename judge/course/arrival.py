"""When a request came in. Its wait for a free thread must not make a submission late."""

from datetime import UTC, datetime
from typing import Any

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import WSGITask

ARRIVED = "judge.arrived"  # the key in the WSGI environment


class _Parser(HTTPRequestParser):
    def received(self, data: bytes) -> int:
        self.arrived = datetime.now(UTC)  # so in the end, that of its last byte
        return super().received(data)


class _Task(WSGITask):
    def get_environment(self) -> Any:
        assert isinstance(self.request, _Parser)
        return {**super().get_environment(), ARRIVED: self.request.arrived}


class StampingChannel(HTTPChannel):
    parser_class, task_class = _Parser, _Task
