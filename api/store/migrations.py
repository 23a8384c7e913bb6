"""Reads a database's format, and brings it up to the present one."""

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, inspect, select

from sewir import ConfigurationError
from sewir.api.store.tables import metadata

FORMAT = 1

# Alembic made the first databases, and servers of that release must be able to share a newer one.
_VERSION = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def migrate(connection: Connection) -> None:
    """Create the tables if there are none, and refuse a database that this release can't read.

    The caller's transaction must keep other processes out.
    """
    has_version = inspect(connection).has_table(_VERSION.name)
    found = " ".join(connection.scalars(select(_VERSION))) if has_version else ""
    if not found:
        _create_tables(connection)
    elif not found.isdecimal():
        raise ConfigurationError("the database is another program's: give Sewir one of its own")
    elif int(found) > FORMAT:
        raise ConfigurationError(
            f"the database has format {found}, and this release reads up to {FORMAT}: upgrade Sewir"
        )


def _create_tables(connection: Connection) -> None:
    metadata.create_all(connection, checkfirst=False)  # a table that is there already is another program's
    if connection.dialect.name == "postgresql":
        # The planner's statistics would keep samples of the keys.
        connection.exec_driver_sql("ALTER TABLE job_keys ALTER COLUMN wrapped SET STATISTICS 0")
    _VERSION.create(connection, checkfirst=True)
    connection.execute(_VERSION.insert().values(version_num=str(FORMAT)))
