"""Turns one file into its anonymized copy, and audits or restores such a copy.

Start at `release.release_file`. It takes a file through the steps of `releaser.Releaser`: read, anonymize and write.
Writing checks the copy with `documents.verify`, and only then gives it its name.
"""
