"""A person's review of one document: a stored draft, the corrections to it, and the release of the result."""
