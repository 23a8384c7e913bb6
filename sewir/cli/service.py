"""The commands for the HTTP service: `sewir serve`, and `sewir keys` and `sewir audit`, which work on its database."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sewir.cli.options import PacksOption
from sewir.errors import ConfigurationError

if TYPE_CHECKING:
    from sewir.api.store.database import Database

keys = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="The HTTP service's named API keys.")

_Name = Annotated[str, typer.Argument(help="Of the person or program that holds the key.")]
_DataOption = Annotated[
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
    data: _DataOption = None,
) -> None:
    """Start the HTTP service and its review page. What no option gives is read from SEWIR_* variables."""
    from sewir.api import server
    from sewir.api.settings import ServiceSettings

    files = {"policies": policies or None, "knowledge": indexes or None, "packs": packs or None, "data": data}
    settings = ServiceSettings.from_environment(host=host, port=port, workers=workers, tier=tier, **files)
    server.serve(settings, os.environ.get("SEWIR_API_KEY", "").strip() or None)


@keys.command()
def create(name: _Name, data: _DataOption = None) -> None:
    """Print a new key. From then on the service asks for a key, on loopback too."""
    from sewir.api.store.api_keys import ApiKeys

    with _database(data, may_create=True) as database:
        print(ApiKeys(database).create(name), flush=True)
        print(f"The key is shown only this once. Its hash is in {_place_of(database)}.", file=sys.stderr)


@keys.command("list")
def list_keys(data: _DataOption = None) -> None:
    """List the keys' names, and when they were made and revoked."""
    from sewir.api.store.api_keys import ApiKeys

    with _database(data) as database:
        for key in ApiKeys(database).all():
            state = f"revoked {key.revoked:%Y-%m-%d %H:%M} UTC" if key.revoked else "valid"
            print(f"{key.name}\tmade {key.created:%Y-%m-%d %H:%M} UTC\t{state}")


@keys.command()
def revoke(name: _Name, data: _DataOption = None) -> None:
    """Refuse a key from now on."""
    from sewir.api.store.api_keys import ApiKeys

    with _database(data) as database:
        ApiKeys(database).revoke(name)


def audit(
    since: Annotated[datetime | None, typer.Option(help="Only from this day or time on, in UTC.")] = None,
    key: Annotated[str | None, typer.Option(metavar="NAME", help="Only what this key did.")] = None,
    sha256: Annotated[str | None, typer.Option(help="Only what had this checksum, going in or out.")] = None,
    data: _DataOption = None,
) -> None:
    """Print who released what through the HTTP service, and when, as JSON Lines."""
    from sewir.api.store.audit import entries

    with _database(data) as database, database.reading() as connection:
        for entry in entries(connection, since and since.replace(tzinfo=UTC), key, sha256 and sha256.lower()):
            print(json.dumps(entry, ensure_ascii=False))


@contextmanager
def _database(data: Path | None, may_create: bool = False) -> Iterator["Database"]:
    from sewir.api.store.database import FAILURES, LazyDatabase, cause_of

    # These two settings are read here, so that the commands need not import the HTTP libraries.
    url, folder = (os.environ.get(name, "").strip() for name in ("SEWIR_DATABASE_URL", "SEWIR_DATA"))
    with closing(LazyDatabase(url or None, data or (Path(folder) if folder else None))) as storage:
        if not may_create and not storage.exists():
            raise ConfigurationError(f"{storage.folder} holds no database: name the server's with --data or SEWIR_DATA")
        try:
            yield storage.open()
        except FAILURES as error:
            raise ConfigurationError(f"the database failed: {cause_of(error)}") from None


def _place_of(database: "Database") -> str:
    url = database.engine.url
    return f"the database {url.database}" + (f" on {url.host}" if url.host else "")
