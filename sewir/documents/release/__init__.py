"""From a file to its released copy: read, anonymize, write, verify, report."""
