"""Runs the command as `python -m sewir`."""

from sewir.cli import main

main()
