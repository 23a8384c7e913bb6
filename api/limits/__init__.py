"""Limits on the size of bodies, on the work that waits, and on a caller's rate."""
