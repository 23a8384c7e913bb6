"""How a failure is told, to the client and to the log, without a word of the request."""
