"""A target for a caller that must leave no clear copy on disk."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO


class Memory:
    """Takes one output, under its anonymized name. `data` is set once the output has passed its check."""

    data = b""

    def claim(self, name: str, source_name: str) -> Path:
        return Path(name)

    def write(self, write: Callable[[BinaryIO], object], check: Callable[[BinaryIO], object]) -> None:
        write(draft := io.BytesIO())
        data = draft.getvalue()
        check(io.BytesIO(data))
        self.data = data
