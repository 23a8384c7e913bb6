"""Turns decisions into edits, in a style."""
