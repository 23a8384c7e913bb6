"""Applies a policy: which entities go, and why."""
