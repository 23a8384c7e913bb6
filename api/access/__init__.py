"""Who may ask, and the record of what they were given."""
