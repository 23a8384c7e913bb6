"""sewir serve"""

import os
from pathlib import Path
from typing import Annotated

import typer

from sewir.cli.options import PacksOption, TierOption


def serve(
    host: Annotated[str, typer.Option(help="Any address but loopback needs SEWIR_API_KEY.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    policies: Annotated[
        list[Path] | None, typer.Option("--policy", help="A YAML policy, which requests name by its file's stem.")
    ] = None,
    indexes: Annotated[
        list[Path] | None, typer.Option("--knowledge", help="An index, which requests name by its file's stem.")
    ] = None,
    packs: PacksOption = None,
    tier: TierOption = "fast",
) -> None:
    """Start the HTTP service."""
    from sewir.api.server import run

    key = os.environ.get("SEWIR_API_KEY", "").strip() or None
    run(host, port, key, policies or [], packs or [], tier, indexes or [])
