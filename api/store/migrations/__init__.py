"""The Alembic migrations from each format of the database to the next."""
