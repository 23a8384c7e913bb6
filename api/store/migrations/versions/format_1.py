"""Format 1 of the database."""

from alembic import op
from sqlalchemy import JSON, Column, DateTime, Float, ForeignKey, Integer, LargeBinary, String

revision = "1"
down_revision = None

_MOMENT = DateTime(timezone=True)


def upgrade() -> None:
    """Create the tables for keys, the audit log and jobs."""
    op.create_table(
        "api_keys",
        Column("id", Integer, primary_key=True),
        Column("name", String, nullable=False),
        Column("hash", String, nullable=False, unique=True),
        Column("created", _MOMENT, nullable=False),
        Column("revoked", _MOMENT),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audit",
        Column("id", Integer, primary_key=True),
        Column("time", _MOMENT, nullable=False, index=True),
        Column("key_name", String, nullable=False),
        Column("action", String, nullable=False),
        Column("job_id", String),
        Column("policy", String),
        Column("input_sha256", String),
        Column("output_sha256", String),
        Column("counts", JSON),
    )
    op.create_table(
        "jobs",
        Column("id", String, primary_key=True),
        Column("kind", String, nullable=False),
        Column("owner", String, nullable=False, index=True),
        Column("key_name", String, nullable=False),
        Column("created", _MOMENT, nullable=False),
        Column("expires", _MOMENT, nullable=False, index=True),
    )
    op.create_table(
        "job_keys",
        _job_id(),
        Column("storage_key_id", String, nullable=False),
        Column("wrapped", LargeBinary, nullable=False),
    )
    op.create_table(
        "blobs",
        _job_id(),
        Column("name", String, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("sealed", LargeBinary, nullable=False),
    )
    op.create_table(
        "tasks",
        _job_id(),
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("name", String, nullable=False),
        Column("state", String, nullable=False, index=True),
        Column("progress", Float, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("queued", _MOMENT, nullable=False),
        Column("finished", _MOMENT),
        Column("lease", String),
        Column("lease_ends", _MOMENT),
        Column("sealed_arguments", LargeBinary, nullable=False),
        Column("sealed_cause", LargeBinary),
    )
    if op.get_bind().dialect.name == "postgresql":
        # The planner's statistics would keep samples of the keys.
        op.execute("ALTER TABLE job_keys ALTER COLUMN wrapped SET STATISTICS 0")


def _job_id() -> Column[str]:
    return Column("job_id", String, ForeignKey("jobs.id", ondelete="CASCADE"), primary_key=True)
