"""Regular expressions that a request brings."""
