"""Reads the structure of a text from its content: the cells of tables, and the fields of JSON and XML."""
