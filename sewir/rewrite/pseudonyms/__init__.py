"""The style pseudonym: an invented value of the same kind, script and shape."""
