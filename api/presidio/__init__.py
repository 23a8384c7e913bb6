"""Presidio's REST routes, so that a gateway written for them needs only another URL."""
