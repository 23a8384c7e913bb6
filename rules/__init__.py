"""Policies, styles and the patterns that all languages share, as YAML."""
