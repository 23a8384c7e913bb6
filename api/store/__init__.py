"""The service's database: API keys, the audit log and encrypted jobs. Nothing here knows HTTP."""

import os
from pathlib import Path


def default_data_folder() -> Path:
    """Return the folder for the database if none is named."""
    base = os.environ.get("XDG_DATA_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(base or os.path.expanduser("~/.local/share")) / "sewir"  # noqa: PTH111  (Path's fails with no home)
