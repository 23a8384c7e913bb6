"""What a task function is given. It runs in a child process, which sees neither the database nor its keys."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sewir import Anonymizer

from ..bodies import Options
from ..engines import Engines


@dataclass(slots=True, repr=False)
class Ending:
    """What a task leaves behind. All of it is stored in one transaction."""

    cause: str | None = None
    """Why it failed."""
    blobs: dict[str, bytes | None] = field(default_factory=dict)
    audits: list[tuple[str, dict[str, Any]]] = field(default_factory=list)


class Work:
    def __init__(
        self, arguments: Mapping[str, Any], engines: Callable[[], Engines], ask: Callable[[str, Any], Any]
    ) -> None:
        self.arguments, self.ending = arguments, Ending()
        self._engines, self._ask = engines, ask

    @property
    def engines(self) -> Engines:
        return self._engines()

    def anonymizer(self, options: Options, style: str | None = None) -> Anonymizer:
        return self.engines.anonymizer_for(options, style)

    def read(self, name: str) -> bytes | None:
        data: bytes | None = self._ask("read", name)
        return data

    def progress(self, share: float) -> None:
        self._ask("progress", share)

    def write(self, name: str, data: bytes | None) -> None:
        """Takes effect only if the task succeeds. None removes the blob."""
        self.ending.blobs[name] = data

    def audit(self, action: str, **details: Any) -> None:
        self.ending.audits.append((action, details))


TaskFunction = Callable[[Work], None]
FUNCTIONS: dict[str, TaskFunction] = {}


def task(name: str) -> Callable[[TaskFunction], TaskFunction]:
    """The name is stored with each task, so it must stay when the function moves. A task may be started anew."""

    def register(function: TaskFunction) -> TaskFunction:
        FUNCTIONS[name] = function
        return function

    return register
