"""Anonymizes whole folders: on every core or on a cluster, and on from where a killed run stopped."""
