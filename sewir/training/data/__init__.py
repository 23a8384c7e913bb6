"""From corpora to examples. Nothing here knows a training library."""
