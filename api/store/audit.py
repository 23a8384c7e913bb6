"""The audit log of who released what, and when. No entry holds a text, a value or a file's name."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection

from sewir.api.store.tables import audit
from sewir.values import DESCRIPTIONS, TYPES


def record(
    connection: Connection,
    key_name: str,
    action: str,
    subject: str = "",
    *,
    policy: str | None = None,
    input_sha256: str | None = None,
    output_sha256: str | None = None,
    counts: Mapping[str, int] | None = None,
) -> None:
    """Add an entry. `subject` is the id of a job or a review."""
    entry = audit.insert().values(
        time=datetime.now(UTC),
        key_name=key_name,
        action=action,
        job_id=subject or None,
        policy=policy,
        input_sha256=input_sha256,
        output_sha256=output_sha256,
        counts=None if counts is None else dict(counts),
    )
    connection.execute(entry)


def policy_label(choice: str | Mapping[str, Any] | None) -> str:
    """Return what the log calls a request's policy. An inline one is not quoted, since it may hold names."""
    return "default" if choice is None else choice if isinstance(choice, str) else "(inline)"


def counts_of(types: Iterable[str]) -> dict[str, int]:
    """Count entity types. A type that a request made up counts as OTHER, since its name is the request's text."""
    return dict(Counter(kind if kind in TYPES or kind in DESCRIPTIONS else "OTHER" for kind in types))


def entries(
    connection: Connection, since: datetime | None = None, key_name: str | None = None, sha256: str | None = None
) -> Iterator[dict[str, Any]]:
    """Yield the entries that match the filters, the oldest first."""
    query = audit.select().order_by(audit.c.id)
    if since:
        query = query.where(audit.c.time >= since)
    if key_name:
        query = query.where(audit.c.key_name == key_name)
    if sha256:
        query = query.where((audit.c.input_sha256 == sha256) | (audit.c.output_sha256 == sha256))
    for row in connection.execute(query).mappings():
        yield {"format": 1, **row, "time": row["time"].isoformat(timespec="seconds")}
