"""Anonymizes whole folders, on this machine's cores or on a cluster, and resumes a run that was killed.

`plan` lists the files, `run` hands them to `workers`, each of which calls `work.work`, and `journal` notes the outputs.
"""
