"""The `Doc` that goes through every stage, the router that makes it, and searches in it."""
