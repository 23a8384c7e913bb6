"""The command `sewir serve`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from sewir.cli.options import PacksOption

DataOption = Annotated[
    Path | None, typer.Option("--data", help="The folder for keys, jobs and the audit log.  [default: SEWIR_DATA]")
]


def serve(
    host: Annotated[str | None, typer.Option(help="127.0.0.1, or with a key set up any address.")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="8000; 0 takes a free one.")] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes that answer requests; at most one a core.")
    ] = None,
    policies: Annotated[
        list[Path] | None, typer.Option("--policy", help="A YAML policy, which requests name by its file's stem.")
    ] = None,
    indexes: Annotated[
        list[Path] | None, typer.Option("--knowledge", help="An index, which requests name by its file's stem.")
    ] = None,
    packs: PacksOption = None,
    tier: Annotated[str | None, typer.Option(help="fast, or best: slower, and needs the extra `best`.")] = None,
    data: DataOption = None,
) -> None:
    """Start the HTTP service and its review page. What no option gives is read from SEWIR_* variables."""
    from sewir.api import server
    from sewir.api.settings import ServiceSettings

    files = {"policies": policies or None, "knowledge": indexes or None, "packs": packs or None, "data": data}
    settings = ServiceSettings.from_environment(host=host, port=port, workers=workers, tier=tier, **files)
    server.serve(settings, os.environ.get("SEWIR_API_KEY", "").strip() or None)
