"""Applies a policy: decides which entities are hidden, and why. The pipeline calls `decider.py`."""
