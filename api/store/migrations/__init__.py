"""From each format of the database to the next."""
